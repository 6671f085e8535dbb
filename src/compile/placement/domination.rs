//! Moves that a player never needs, where exclusion is mutual.

use super::conflicts::Conflicts;
use crate::compile::bits::Bits;

/// Those of a player's `own` moves that no other of them dominates. `excludes` gives what one of them rules out of
/// their own moves and of the opposing ones, and `spoils` what an opposing move rules out of their own.
///
/// With mutual exclusion, a dominates b if it rules out all the opponent's moves that b does, and
/// none of one's own that b leaves: after a, play as after b, with b in the place of a.
#[inline(always)]
pub(super) fn undominated<B: Bits>(
    [own, opposing]: [B; 2],
    excludes: impl Fn(u32) -> [B; 2],
    spoils: impl Fn(u32) -> B,
) -> B {
    let mut kept = own;
    for weaker in own.members() {
        let [lost, denied] = excludes(weaker);
        let rivals = (denied & opposing).members().fold(kept & !B::bit(weaker), |rivals, reply| rivals & spoils(reply));
        if rivals.members().any(|rival| (excludes(rival)[0] & own & !lost & !B::bit(rival)).is_empty()) {
            kept = kept & !B::bit(weaker);
        }
    }
    kept
}

impl<B: Bits> Conflicts<B> {
    /// A move can go if one of `rivals` dominates it, rules it out, and is legal for as long as it is.
    #[inline(always)]
    pub(super) fn without_twins(&self, moves: B, rivals: B) -> Option<B> {
        let mut kept = moves;
        for rival in rivals.members().take_while(|_| self.mutual) {
            let [left, right] = self.sides.map(|side| if side.has(rival) { side } else { !side });
            let (like, near) = (left & right, self.excludes(rival));
            // Of the moves that the opponent can make, the two must rule out just the same.
            let opposing = !like | (self.sides[0] & self.sides[1]);
            let others = if kept.has(rival) { near & like & kept & !B::bit(rival) } else { B::EMPTY };
            for weaker in others.members() {
                if ((self.excludes(weaker) ^ near) & (opposing | near) & kept).is_empty() {
                    kept = kept & !B::bit(weaker);
                }
            }
        }
        (kept != moves).then_some(kept)
    }
}
