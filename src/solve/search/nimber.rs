//! Nimbers of impartial games, by the search of Lemoine and Viennot: asking whether a component is
//! worth *n needs only one good option when the answer is no, where a mex needs them all.

use std::ops::Range;

use super::value::nimber_of;
use super::{Level, Search};
use crate::compile::{BATCH, Components, Game, Movers, Part};
use crate::limits;
use crate::value::Value;

/// What is known of a component. It takes the place of a value in the table, so it is never 0 there.
#[derive(Clone, Copy)]
struct Known(u64);

impl Known {
    /// With this bit, the others are the nimber. Without it, they are the nimbers ruled out.
    const EXACT: u64 = 1 << 63;

    fn exactly(nimber: usize) -> Known {
        Known(Known::EXACT | nimber as u64)
    }

    fn nimber(self) -> Option<usize> {
        (self.0 & Known::EXACT != 0).then_some((self.0 & !Known::EXACT) as usize)
    }

    fn is(self, nimber: usize) -> Option<bool> {
        self.nimber().map(|known| known == nimber).or((self.0 & Known::not(nimber) != 0).then_some(false))
    }

    fn not(nimber: usize) -> u64 {
        if nimber < 63 { 1 << nimber } else { 0 }
    }
}

/// A sum, as the nimber of its solved components and the place of the others in a list of parts, the largest last.
#[derive(Clone)]
pub(super) struct Sum {
    unsolved: Range<usize>,
    nimber: usize,
    /// Of the largest. Easy sums are tried first.
    difficulty: i32,
    /// Those of the nimbers below 32 that the largest is known not to be.
    ruled_out: u32,
}

impl<G: Game> Search<G> {
    pub(super) fn nimber_of_sum(&mut self, components: &[G::Position]) -> usize {
        components.iter().fold(0, |sum, component| sum ^ self.nimber(component, self.shared.game.key(component).key, 0))
    }

    pub(super) fn sum_has_nimber(&mut self, components: &[G::Position], nimber: usize, depth: u64) -> bool {
        let mut parts: Components<_> =
            components.iter().map(|part| (part.clone(), self.shared.game.key(part))).collect();
        let sum = self.strike_out_known(0..parts.len(), &mut parts);
        self.is_worth(&sum, &parts, nimber, depth)
    }

    #[inline(always)]
    fn known(&mut self, key: G::Key) -> Known {
        Known(self.values.get(key).unwrap_or(0))
    }

    fn learn(&mut self, key: G::Key, learnt: Known) {
        if learnt.0 != 0 {
            self.values.update(key, |old| {
                [Known(old), learnt]
                    .into_iter()
                    .find(|known| known.nimber().is_some())
                    .map_or(old | learnt.0, |exact| exact.0)
            });
        }
    }

    fn nimber(&mut self, component: &G::Position, key: G::Key, depth: u64) -> usize {
        self.known(key)
            .nimber()
            .or_else(|| (0..).find(|&nimber| self.has_nimber(component, key, nimber, depth)))
            .unwrap_or(0)
    }

    /// The sum of the parts in `place`. It leaves out those that are solved, and any two that are alike.
    #[inline(always)]
    fn strike_out_known(&mut self, place: Range<usize>, parts: &mut [Part<G>]) -> Sum {
        let (Range { start, mut end }, mut nimber, mut ruled_out) = (place, 0, 0);
        for index in (start..end).rev() {
            let known = self.known(parts[index].1.key);
            if let Some(known) = known.nimber() {
                nimber ^= known;
                end -= 1;
                parts.swap(index, end);
            } else {
                ruled_out = known.0 as u32;
            }
        }
        if end - start > 1 {
            parts[start..end].sort_unstable_by_key(|(component, key)| (self.shared.game.size(component), key.key));
            end -= if parts[end - 1].1.key == parts[end - 2].1.key { 2 } else { 0 };
            ruled_out = parts[start..end].last().map_or(0, |(_, key)| self.known(key.key).0 as u32);
        }
        Sum { unsolved: start..end, nimber, difficulty: 0, ruled_out }
    }

    fn is_worth(&mut self, sum: &Sum, parts: &[Part<G>], nimber: usize, depth: u64) -> bool {
        let Some(((largest, key), smaller)) = parts[sum.unsolved.clone()].split_last() else {
            return sum.nimber == nimber;
        };
        let wanted = smaller
            .iter()
            .fold(nimber ^ sum.nimber, |wanted, (component, key)| wanted ^ self.nimber(component, key.key, depth));
        self.has_nimber(largest, key.key, wanted, depth)
    }

    fn has_nimber(&mut self, component: &G::Position, key: G::Key, nimber: usize, depth: u64) -> bool {
        let known = self.known(key);
        known.is(nimber).unwrap_or_else(|| {
            let learnt = limits::deep(|| self.examine(component, known, nimber, depth + 1));
            self.learn(key, learnt);
            learnt.nimber() == Some(nimber)
        })
    }

    /// Finds out whether a component is worth `nimber`, and often more.
    fn examine(&mut self, component: &G::Position, known: Known, nimber: usize, depth: u64) -> Known {
        if let Some(components) = self.shared.game.reduce(component) {
            return match self.sum_has_nimber(&components, nimber, depth) {
                _ if components.is_empty() => Known::exactly(0),
                true => Known::exactly(nimber),
                false => Known(Known::not(nimber)),
            };
        }
        let content = self.content(component);
        if let Some(value) = content.and_then(|content| self.known_by_content(content, component)) {
            return Known::exactly(nimber_of(value));
        }
        let before = self.expanded;
        let mut level = self.expand(component, Movers::BOTH);
        let known = self.look_up_options(component, &mut level, known, nimber);
        let learnt = self.search_options(&mut level, known, nimber, depth);
        self.spare.push(level);
        if let (Some(content), Some(nimber)) = (content, learnt.nimber()) {
            self.share(content, Value::nimber(nimber as u64), self.expanded - before);
        }
        learnt
    }

    /// Rules out the nimbers of the options that are solved, stopping if `nimber` is one.
    fn look_up_options(
        &mut self,
        parent: &G::Position,
        level: &mut Level<G>,
        mut known: Known,
        nimber: usize,
    ) -> Known {
        let Level { options, parts, unsolved, .. } = level;
        parts.clear();
        unsolved.clear();
        // A nimber is at most the number of options.
        known.0 |= !Known::EXACT & u64::MAX.checked_shl(options.len() as u32 + 1).unwrap_or(0);
        for batch in options.chunks(BATCH) {
            if known.is(nimber).is_some() {
                break;
            }
            for place in self.split_each(parent, batch, parts) {
                let sum = self.strike_out_known(place, parts);
                known.0 |= if sum.unsolved.is_empty() { Known::not(sum.nimber) } else { 0 };
                if !sum.unsolved.is_empty() || Known::not(sum.nimber) == 0 {
                    unsolved.push(sum);
                }
            }
        }
        known
    }

    /// A position is worth the least nimber that no option is worth. One option worth `nimber` settles
    /// the question at once, so that is looked for before the smaller nimbers are.
    fn search_options(
        &mut self,
        Level { parts, unsolved: sums, .. }: &mut Level<G>,
        known: Known,
        nimber: usize,
        depth: u64,
    ) -> Known {
        if known.is(nimber).is_some() {
            return known;
        }
        // What is known already may show that an option is worth none of the nimbers that matter.
        sums.retain(|sum| {
            sum.unsolved.len() > 1
                || (0..=nimber).any(|wanted| {
                    (wanted == nimber || known.is(wanted).is_none())
                        && sum.ruled_out.checked_shr((wanted ^ sum.nimber) as u32).unwrap_or(0) & 1 == 0
                })
        });
        for sum in sums.iter_mut() {
            sum.difficulty = parts[sum.unsolved.clone()].last().map_or(0, |(largest, _)| {
                // Each small nimber that is ruled out is a question already answered.
                self.shared.game.difficulty(largest) - 1700 * (sum.ruled_out & 15).count_ones() as i32
            });
        }
        sums.sort_unstable_by_key(|sum| (sum.difficulty, sum.unsolved.start));
        let mut has_option = |wanted: usize| {
            let identity =
                |_: &Self, sum: &Sum| parts[sum.unsolved.clone()].last().map_or(0, |(_, key)| key.key.into());
            self.any_in_turn(sums, identity, |search, sum| search.is_worth(sum, parts, wanted, depth), depth)
        };
        if has_option(nimber) {
            return Known(known.0 | Known::not(nimber));
        }
        Known::exactly(
            (0..nimber).find(|&smaller| known.is(smaller).is_none() && !has_option(smaller)).unwrap_or(nimber),
        )
    }
}
