//! Finds a value by alternating play, where it is a simple number or such a number plus star.
//!
//! G = x exactly when the second player wins G - x. Showing that often takes a small fraction of the
//! positions that a canonical form does.

use super::Search;
use super::outcome;
use crate::compile::Game;
use crate::play::Player;
use crate::solve::trail::Trail;
use crate::value::Value;

/// The last day on which a number that is tried is born.
const LAST_DAY: usize = 5;

impl<G: Game> Search<G> {
    pub(super) fn guess(&mut self, component: &G::Position) -> Option<Value> {
        let wins = |search: &mut Self, guess: Value, first| {
            let large = &mut Vec::new();
            let game = search.remainder(std::slice::from_ref(component), -guess, outcome::SMALL, large);
            search.moving_first_wins(&game, first, Trail::default())
        };
        // The simplest number between those known to be too small and too large.
        let (mut below, mut above) = (None, None);
        for _ in 0..=LAST_DAY {
            let number = self.calculator.form(below.as_slice(), above.as_slice());
            match Player::BOTH.map(|first| wins(self, number, first)) {
                [false, false] => return Some(number),
                [true, false] => below = Some(number),
                [false, true] => above = Some(number),
                [true, true] => {
                    let starred = self.calculator.add(number, Value::STAR);
                    return Player::BOTH.into_iter().all(|first| !wins(self, starred, first)).then_some(starred);
                }
            }
        }
        None
    }
}
