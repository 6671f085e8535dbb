//! A few samples of a thermograph, which settle most comparisons.

use std::array::from_fn;

use super::Value;
use super::number::Number;
use crate::play::Player;

const UNIT: i32 = Number::ONE.to_bits() as i32;
pub(super) const LANES: usize = 4;
/// The taxes at which the walls are sampled, in fixed point. The first, a hair below 0, gives the adorned stop.
pub(super) const TAXES: [i32; LANES] = [-1, UNIT / 2, UNIT, 1 << 28];

/// The Right walls of G and of -G at each of the [`TAXES`].
#[derive(Clone, Copy, Default)]
pub(super) struct Profile(pub [[i32; LANES]; 2]);

impl Profile {
    #[inline(always)]
    pub fn negated(self) -> Profile {
        Profile([self.0[1], self.0[0]])
    }

    /// Adds a number in fixed point.
    #[inline(always)]
    pub fn shifted(self, by: i32) -> Profile {
        Profile([self.0[0].map(|x| x.wrapping_add(by)), self.0[1].map(|x| x.wrapping_sub(by))])
    }

    /// Whether G <= H, where the samples tell.
    #[inline(always)]
    pub fn le(&self, other: &Profile) -> Option<bool> {
        if self.possibly_le(other) { self.surely_le(other).then_some(true) } else { Some(false) }
    }

    /// Cooling preserves order, so if G <= H then neither wall of G passes that of H.
    #[inline(always)]
    pub fn possibly_le(&self, other: &Profile) -> bool {
        let ([g, minus_g], [h, minus_h]) = (&self.0, &other.0);
        !any_negative(from_fn(|i| h[i].wrapping_sub(g[i]) | minus_g[i].wrapping_sub(minus_h[i])))
    }

    /// The Right stop of H - G is at least the gap from G's Left wall to H's Right wall, less the tax.
    #[inline(always)]
    pub fn surely_le(&self, other: &Profile) -> bool {
        any_negative(from_fn(|i| TAXES[i].wrapping_sub(other.0[0][i]).wrapping_sub(self.0[1][i])))
    }

    /// A measure that is no less for a greater game.
    #[inline(always)]
    pub fn strength(&self) -> i32 {
        // Scaled down so that neither the sum nor a difference of two overflows.
        (0..LANES).map(|i| (self.0[0][i] >> 4) - (self.0[1][i] >> 4)).fold(0, i32::wrapping_add)
    }
}

#[inline(always)]
fn any_negative(lanes: [i32; LANES]) -> bool {
    lanes.into_iter().fold(0, |all, lane| all | lane) < 0
}

impl Value {
    /// None where large numbers are involved.
    #[inline(always)]
    pub(super) fn profile(self) -> Option<Profile> {
        let offset = self.shape().node().thermo.and(self.offset().fixed())?;
        Some(self.shape().profile().shifted(offset))
    }

    /// Bounds on the fewest free moves with which `player` wins the sum of this and `other`, going second.
    /// They are equal if either is a number.
    #[inline]
    pub(crate) fn shortfall_with(self, other: Value, player: Player) -> Option<[i64; 2]> {
        let (Profile(a), Profile(b)) = (self.profile()?, other.profile()?);
        let (own, opposing, wide) = (player as usize, player.opponent() as usize, i64::from);
        // These turn `possibly_le` and `surely_le` round.
        let gap = |i: usize| (wide(a[opposing][i]) - wide(b[own][i])).max(wide(b[opposing][i]) - wide(a[own][i]));
        let excess = |i: usize| wide(TAXES[i]) - wide(a[own][i]) - wide(b[own][i]);
        let (least, most) = ((0..LANES).map(gap).max()?, (0..LANES).map(excess).min()? + 1);
        Some([least, most].map(|fixed| -(-fixed).div_euclid(UNIT.into())))
    }
}
