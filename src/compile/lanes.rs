//! Eight sets of cells side by side, one for each option of a batch, and their components.
//!
//! Where a move looks the same wherever it fits, one shift and one `and` test a cell of it at every place on the
//! board. There is no look-up and no branch on the way, so the eight lanes go into vector instructions.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use smallvec::SmallVec;

use super::game::BATCH;

/// One lane. The narrower takes half the instructions.
pub(super) trait Word:
    Copy
    + Default
    + Eq
    + Into<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;

    fn truncated(cells: u64) -> Self;
    fn least(self) -> Self;
}

macro_rules! word {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;

            #[inline(always)]
            fn truncated(cells: u64) -> $word {
                cells as $word
            }

            #[inline(always)]
            fn least(self) -> $word {
                self & self.wrapping_neg()
            }
        }
    )*};
}

word!(u32, u64);

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes<W>(pub [W; BATCH]);

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident($other:ident: $kind:ty) |$lane:ident| $operand:expr;)*) => {$(
        impl<W: Word> $operator<$kind> for Lanes<W> {
            type Output = Lanes<W>;

            #[inline(always)]
            fn $method(mut self, $other: $kind) -> Lanes<W> {
                for $lane in 0..BATCH {
                    self.0[$lane] = self.0[$lane].$method($operand);
                }
                self
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd bitand(other: Lanes<W>) |lane| other.0[lane];
    BitOr bitor(other: Lanes<W>) |lane| other.0[lane];
    BitXor bitxor(other: Lanes<W>) |lane| other.0[lane];
    Shl shl(by: u32) |lane| by.rem_euclid(W::BITS);
    Shr shr(by: u32) |lane| by.rem_euclid(W::BITS);
}

impl<W: Word> Lanes<W> {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let mut all = W::default();
        for lane in 0..BATCH {
            all = all | self.0[lane];
        }
        all == W::default()
    }

    #[inline(always)]
    fn least(mut self) -> Lanes<W> {
        for lane in 0..BATCH {
            self.0[lane] = self.0[lane].least();
        }
        self
    }
}

/// Runs `$body` with `$items` a slice, in copies whose loops are unrolled for the usual lengths.
macro_rules! unrolled {
    ($items:ident, $($length:literal),*; $body:expr) => {
        match $items.len() {
            $($length => {
                let $items = &$items[..$length];
                $body
            })*
            _ => $body,
        }
    };
}

pub(super) use unrolled;

/// The cells of a move other than the first, by how far they lie above that.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Outline(pub Box<[u32]>);

impl Outline {
    /// The places of the first cell at which all of it lies in `cells`.
    #[inline(always)]
    pub fn within<S: Copy + BitAnd<Output = S> + Shr<u32, Output = S>>(&self, cells: S) -> S {
        let (offsets, mut places) = (&*self.0, cells);
        unrolled!(offsets, 1; for &offset in offsets {
            places = places & cells >> (offset % 64);
        });
        places
    }

    /// The cells that it covers from these places.
    #[inline(always)]
    pub fn laid_at<W: Word>(&self, places: Lanes<W>) -> Lanes<W> {
        let (offsets, mut cells) = (&*self.0, places);
        unrolled!(offsets, 1, 2; for &offset in offsets {
            cells = cells | places << offset;
        });
        cells
    }

    /// The cells that it covers from those of `places` at which it meets `cells`.
    #[inline(always)]
    fn joined_to<W: Word>(&self, cells: Lanes<W>, places: Lanes<W>) -> Lanes<W> {
        let (offsets, mut meets) = (&*self.0, cells);
        unrolled!(offsets, 1, 2; {
            for &offset in offsets {
                meets = meets | cells >> offset;
            }
            meets = meets & places;
            let mut joined = meets;
            for &offset in offsets {
                joined = joined | meets << offset;
            }
            joined
        })
    }
}

/// The first component in each lane, then the second, and so on.
pub(super) struct Splits<W>(SmallVec<[Lanes<W>; 8]>);

impl<W: Word> Splits<W> {
    #[inline(always)]
    pub fn new() -> Splits<W> {
        Splits(SmallVec::new())
    }

    /// Groups the cells that `outlines` cover from their `live` places.
    /// A cell that is not `changeable` joins nothing, and goes with every component that covers it.
    #[inline(always)]
    pub fn find(&mut self, outlines: &[Outline], live: &[Lanes<W>], mut changeable: Lanes<W>) {
        while !changeable.is_empty() {
            let mut cells = changeable.least();
            loop {
                let before = cells;
                for (outline, &places) in outlines.iter().zip(live) {
                    cells = cells | outline.joined_to(cells & changeable, places);
                }
                if (cells ^ before).is_empty() {
                    break;
                }
            }
            changeable = changeable ^ changeable & cells;
            self.0.push(cells);
        }
    }

    #[inline(always)]
    pub fn in_lane(&self, lane: usize) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |cells| cells.0[lane % BATCH].into()).take_while(|&cells| cells != 0)
    }
}
