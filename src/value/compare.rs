//! The order of values.

use super::cache::pair;
use super::number::{Cut, Number};
use super::profile::Profile;
use super::store::{Options, Shape};
use super::{Calculator, Value};
use crate::limits;

/// Whether G <= H + lead, for shapes that have profiles and a lead in fixed point.
#[derive(Clone, Copy)]
pub(super) struct Question {
    g: Shape,
    h: Shape,
    lead: i32,
}

impl Question {
    /// G <= H and -H <= -G share an entry.
    #[inline(always)]
    fn key(self) -> u64 {
        pair(self.g, self.h).min(pair(self.h.negated(), self.g.negated()))
    }
}

/// An option that has yet to be compared with the others.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    profile: Profile,
    value: Value,
    strength: i32,
}

/// For two shapes: the answer is no for leads up to `fails`, and yes from `holds` on.
#[derive(Clone, Copy)]
struct Threshold {
    fails: i32,
    holds: i32,
}

impl Threshold {
    const UNKNOWN: Threshold = Threshold { fails: i32::MIN, holds: i32::MAX };

    #[inline(always)]
    fn to_word(self) -> u64 {
        u64::from(self.fails as u32) << 32 | u64::from(self.holds as u32)
    }
}

impl Calculator {
    /// Whether g <= h.
    #[inline]
    pub fn le(&mut self, g: Value, h: Value) -> bool {
        glance(g, g.profile().as_ref(), h).unwrap_or_else(|| self.le_undecided(g, h))
    }

    /// Leaves in `best` those of Left's `options` that are not dominated.
    #[inline]
    pub(super) fn select<T>(&mut self, best: &mut Options, options: &[T], value_of: impl Fn(&mut Self, &T) -> Value) {
        if let [only] = options {
            return best.push(value_of(self, only));
        }
        let mut rivals = std::mem::take(&mut self.rivals);
        rivals.clear();
        let mut large = Vec::new();
        for option in options {
            let value = value_of(self, option);
            match value.profile() {
                Some(profile) => rivals.push(Rival { profile, value, strength: profile.strength() }),
                None => large.push(value),
            }
        }
        // Distinct nimbers are never comparable, and a heap game has long lists of them.
        if rivals.len() > 16 && rivals.iter().all(|rival| rival.value.as_nimber().is_some()) {
            best.extend(rivals.drain(..).map(|rival| rival.value));
            best.sort_unstable_by_key(|option| option.0);
            best.dedup();
        }
        // The strongest that is left stays, and removes all that it dominates. Only one as strong can remove it.
        let mut last_strength = None;
        while let Some(champion) = strongest(&rivals) {
            limits::spend(rivals.len());
            if last_strength.replace(champion.strength) == Some(champion.strength) {
                self.drop_dominated(best, champion.value);
            }
            best.push(champion.value);
            keep(&mut rivals, |rival| (rival.value != champion.value) & !rival.profile.surely_le(&champion.profile));
            keep(&mut rivals, |rival| {
                !(rival.profile.possibly_le(&champion.profile) && self.le_undecided(rival.value, champion.value))
            });
        }
        self.rivals = rivals;
        large.into_iter().for_each(|option| self.admit(best, option));
    }

    /// Adds `option` to Left's options `best` unless it is dominated, and drops those that it dominates.
    pub(super) fn admit(&mut self, best: &mut Options, option: Value) {
        limits::spend(1 + best.len());
        if best.is_empty() || !self.le_any(option, best) {
            self.drop_dominated(best, option);
            best.push(option);
        }
    }

    #[inline]
    pub(super) fn drop_dominated(&mut self, options: &mut Options, by: Value) {
        let profile = (-by).profile();
        options.retain(|&mut old| !glance(-by, profile.as_ref(), -old).unwrap_or_else(|| self.le_undecided(old, by)));
    }

    /// Whether `g` is at most one of `others`. It tries the cheap test on all before it searches any.
    #[inline]
    pub(super) fn le_any(&mut self, g: Value, others: &[Value]) -> bool {
        let profile = g.profile();
        let mut undecided = Options::new();
        for &other in others {
            match glance(g, profile.as_ref(), other) {
                Some(true) => return true,
                Some(false) => {}
                None => undecided.push(other),
            }
        }
        undecided.iter().any(|&other| self.le_undecided(g, other))
    }

    /// As `le`, where [`glance`] cannot tell, so that neither is a number.
    fn le_undecided(&mut self, g: Value, h: Value) -> bool {
        let lead = h.offset() - g.offset();
        let (g, h) = (g.shape(), h.shape());
        if g == h {
            return lead >= Number::ZERO;
        }
        let Some(lead) = lead.fixed().filter(|_| g.node().thermo.is_some() && h.node().thermo.is_some()) else {
            let known = self.large_comparisons.get(&(g, h, lead)).copied();
            let holds = known.unwrap_or_else(|| self.search_plainly(g, h, lead));
            self.large_comparisons.insert((g, h, lead), holds);
            return holds;
        };
        let question = Question { g, h, lead };
        let known = self.threshold(question);
        lead >= known.holds || (lead > known.fails && self.settle(question))
    }

    #[inline(always)]
    fn threshold(&self, question: Question) -> Threshold {
        let word = self.comparisons.get_or(question.key(), Threshold::UNKNOWN.to_word());
        Threshold { fails: (word >> 32) as i32, holds: word as i32 }
    }

    /// Answers a question that the profiles and the cache leave open.
    fn settle(&mut self, question: Question) -> bool {
        let holds = self.search(question);
        let mut known = self.threshold(question);
        *(if holds { &mut known.holds } else { &mut known.fails }) = question.lead;
        self.comparisons.insert(question.key(), known.to_word());
        holds
    }

    /// Looks for a winning move for Left in G - H - lead: first by the profiles, then in the cache, then by search.
    ///
    /// This is where hot games spend their time. The first two passes do not branch on what they load,
    /// so their cache misses overlap.
    #[inline(always)]
    fn search(&mut self, Question { g, h, lead }: Question) -> bool {
        limits::check();
        let sides = [(g, h), (h.negated(), g.negated())].map(|(mover, target)| (mover.listed(), target));
        let start = self.questions.len();
        let mut end = start;
        let count = sides[0].0.len() + sides[1].0.len();
        if sides[0].0.is_empty() || sides[1].0.is_empty() {
            return self.search_plainly(g, h, Number::from_fixed(lead.into()));
        }
        self.questions.resize(start + count, (0, Question { g, h, lead }));
        let mut won = false;
        for (options, target) in sides {
            let walls = target.profile();
            for option in options {
                let question = Question { g: target, h: option.shape(), lead: option.offset().to_bits() as i32 - lead };
                let above = question.h.profile().shifted(question.lead);
                let possible = walls.possibly_le(&above);
                won |= walls.surely_le(&above) | (possible & (question.g == question.h));
                self.questions[end] = (above.strength() - walls.strength(), question);
                end += usize::from(possible);
            }
        }
        let mut open = start;
        for place in start..if won { start } else { end } {
            let entry @ (_, question) = self.questions[place];
            let known = self.threshold(question);
            won |= question.lead >= known.holds;
            self.questions[open] = entry;
            open += usize::from(question.lead > known.fails);
        }
        let mut is_first = true;
        while !won && open > start {
            let mut next = (start..open).max_by_key(|&place| self.questions[place].0).unwrap_or(start);
            // The first is likely to settle it. After that a guest leaves the likeliest to its host.
            if self.is_guest && !is_first && open > start + 1 {
                let promise = |&place: &usize| (place != next, self.questions[place].0);
                next = (start..open).max_by_key(promise).unwrap_or(start);
            }
            let question = self.questions[next].1;
            open -= 1;
            self.questions[next] = self.questions[open];
            self.questions.truncate(open);
            let known = if is_first { Threshold::UNKNOWN } else { self.threshold(question) };
            won =
                question.lead >= known.holds || (question.lead > known.fails && limits::deep(|| self.settle(question)));
            is_first = false;
        }
        self.questions.truncate(start);
        !won
    }

    /// Whether G <= H + lead, where one is an up-star or large numbers are involved.
    fn search_plainly(&mut self, g: Shape, h: Shape, lead: Number) -> bool {
        if let (Some(minus_g), Some(h)) = (g.negated().up_star(), h.up_star()) {
            return minus_g.plus(h).at_least_zero();
        }
        limits::check();
        let (g, h) = (g.value(), Value::new(h, lead));
        ![(g, h), (-h, -g)].into_iter().any(|(mover, target)| {
            let mut options = mover.left_options().against(|| (-(-target).cut().stop, target.shape().node().remote));
            options.any(|option| limits::deep(|| self.le(target, option)))
        })
    }
}

#[inline(always)]
fn strongest(rivals: &[Rival]) -> Option<Rival> {
    let ranks = rivals.iter().zip(0_u32..).map(|(rival, place)| i64::from(rival.strength) << 32 | i64::from(place));
    ranks.max().map(|rank| rivals[rank as u32 as usize])
}

/// As `retain`, but with no branch to mispredict.
#[inline(always)]
fn keep(rivals: &mut Vec<Rival>, mut wanted: impl FnMut(&Rival) -> bool) {
    let mut kept = 0;
    for place in 0..rivals.len() {
        let rival = rivals[place];
        rivals[kept] = rival;
        kept += usize::from(wanted(&rival));
    }
    rivals.truncate(kept);
}

/// Whether g <= h, where that needs no search. It always tells if either is a number.
#[inline(always)]
fn glance(g: Value, profile: Option<&Profile>, h: Value) -> Option<bool> {
    match (profile, h.profile()) {
        (Some(g), Some(h)) => g.le(&h),
        _ => le_by_cuts([g.cut(), (-g).cut()], [h.cut(), (-h).cut()]),
    }
}

/// Whether G <= H, where the cuts of G and -G and of H and -H tell.
#[cold]
pub(super) fn le_by_cuts(g: [Cut; 2], h: [Cut; 2]) -> Option<bool> {
    if g[0] > h[0] || h[1] > g[1] { Some(false) } else { h[0].overlaps(g[1]).then_some(true) }
}
