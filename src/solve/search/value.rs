//! The canonical form of a component, from those of its options.

use super::{Level, Search};
use crate::compile::{BATCH, Components, Game, Keyed, Movers, Part};
use crate::limits;
use crate::play::Player;
use crate::solve::Solver;
use crate::solve::mex::mex;
use crate::solve::table::View;
use crate::solve::trail::Trail;
use crate::value::{Calculator, Value};

impl<G: Game> Search<G> {
    /// The sum of the values of `parts`. If `gives_way`, there is none where another thread is at work on it.
    #[inline(always)]
    pub(super) fn total(&mut self, parts: &[Part<G>], trail: Trail<G::Key>, gives_way: bool) -> Option<Value> {
        // The largest is added last, since sums of the others are more often known.
        let (mut largest, mut rest, mut most) = (Value::ZERO, Value::ZERO, 0);
        for (component, key) in parts {
            let mut value = match self.known_value(*key) {
                Some(value) => value,
                None => self.solve(component, *key, trail, gives_way)?,
            };
            if parts.len() == 1 {
                return Some(value);
            }
            let size = if parts.len() == 2 { 0 } else { self.shared.game.size(component) };
            if size >= most {
                (most, value, largest) = (size, largest, value);
            }
            rest = self.calculator.add(rest, value);
        }
        self.calculator.known_sum(largest, rest).or_else(|| {
            self.claiming(Calculator::task(largest, rest).into(), gives_way, |search, _| {
                search.calculator.add(largest, rest)
            })
        })
    }

    #[inline]
    pub(super) fn value_of(&mut self, component: &G::Position, trail: Trail<G::Key>) -> Value {
        self.value_of_part(&(component.clone(), self.shared.game.key(component)), trail)
    }

    #[inline]
    pub(super) fn value_of_part(&mut self, (component, key): &Part<G>, trail: Trail<G::Key>) -> Value {
        self.known_value(*key).or_else(|| self.solve(component, *key, trail, false)).expect("it gives way to none")
    }

    #[inline(always)]
    pub(super) fn known_value(&mut self, key: Keyed<G::Key>) -> Option<Value> {
        self.values.get(key.key).map(|bits| turned(Value::from_bits(bits), key.swapped))
    }

    pub(super) fn keep_value(&mut self, key: Keyed<G::Key>, value: Value) {
        self.values.insert(key.key, turned(value, key.swapped).to_bits());
    }

    #[inline(never)]
    fn solve(
        &mut self,
        component: &G::Position,
        key: Keyed<G::Key>,
        trail: Trail<G::Key>,
        gives_way: bool,
    ) -> Option<Value> {
        let trail = trail.step(key.key);
        self.claiming(key.key.into(), gives_way, |search, is_guest| {
            let value = limits::deep(|| match search.shared.game.reduce(component) {
                Some(reduced) => search.value_of_sum(reduced, trail),
                None => search.solve_by_content(component, trail, is_guest),
            });
            search.keep_value(key, value);
            value
        })
    }

    fn value_of_sum(&mut self, mut components: Components<G::Position>, trail: Trail<G::Key>) -> Value {
        components.sort_by_key(|component| self.shared.game.size(component));
        components.iter().fold(Value::ZERO, |sum, component| {
            let value = self.value_of(component, trail);
            self.calculator.add(sum, value)
        })
    }

    fn solve_by_content(&mut self, component: &G::Position, trail: Trail<G::Key>, is_guest: bool) -> Value {
        let content = self.content(component);
        content.and_then(|content| self.known_by_content(content, component)).unwrap_or_else(|| {
            let before = self.expanded;
            let value = match self.takes_gifts(component) {
                true => self.value_by_gifts(component, trail, is_guest),
                false => self.play_out(component, trail, is_guest),
            };
            if let Some(content) = content {
                self.share(content, value, self.expanded - before);
            }
            value
        })
    }

    fn play_out(&mut self, component: &G::Position, trail: Trail<G::Key>, is_guest: bool) -> Value {
        let mut level = self.expand(component, Movers::BOTH);
        self.stagger(&mut level.options, trail.depth());
        let Level { options, sides, parts, .. } = &mut *level;
        sides.iter_mut().for_each(Vec::clear);
        let mut enter = |movers: Movers, value: Value| {
            for player in Player::BOTH {
                if movers.include(player) {
                    sides[player as usize].push(value);
                }
            }
        };
        // A batch is split as quickly when it is full, so to thin out the only one is not worth a wait for memory.
        let recalls = !self.traits.splits_cheaply || options.len() > BATCH;
        if recalls {
            options.iter().for_each(|option| self.recent.touch(self.shared.game.raw_key(&option.position)));
            options.retain(|option| {
                let known = self.recent.get(self.shared.game.raw_key(&option.position));
                known.inspect(|&value| enter(option.movers, value)).is_none()
            });
        }
        for gives_way in [true, false] {
            let mut deferred = Vec::new();
            for batch in options.chunks(BATCH) {
                parts.clear();
                for (place, option) in self.split_each(component, batch, parts).zip(batch) {
                    match self.total(&parts[place], trail, gives_way) {
                        Some(value) => {
                            if recalls {
                                self.recent.put(self.shared.game.raw_key(&option.position), value);
                            }
                            enter(option.movers, value);
                        }
                        None => deferred.push(option.clone()),
                    }
                }
            }
            options.clear();
            options.append(&mut deferred);
        }
        let value = match &level.sides {
            [left, _] if self.traits.impartial => {
                Value::nimber(mex(left.iter().map(|&option| nimber_of(option))) as u64)
            }
            [left, right] if is_guest => self
                .known_value(self.shared.game.key(component))
                .unwrap_or_else(|| self.calculator.form_as_guest(left, right)),
            [left, right] => self.calculator.form(left, right),
        };
        self.spare.push(level);
        value
    }

    /// The content key, if looking it up is likely to pay.
    pub(super) fn content(&mut self, component: &G::Position) -> Option<Keyed<u128>> {
        let pays = self.traits.finds_isomorphisms && self.contents.pays(self.shared.game.size(component));
        (self.solver.shares() || pays).then(|| self.shared.game.content(component))
    }

    pub(super) fn known_by_content(&mut self, content: Keyed<u128>, component: &G::Position) -> Option<Value> {
        let (value, reused) = match self.contents.values.get(content.key) {
            Some(bits) => {
                let origin = self.contents.origins.as_mut().and_then(|origins| origins.get(content.key));
                (Value::from_bits(bits), origin.is_some_and(|origin| origin != self.shared.origin))
            }
            None => (self.solver.checkpoints()?.value(content.key)?, true),
        };
        self.contents.record_hit(self.shared.game.size(component));
        if reused {
            self.solver.count_reused();
        }
        Some(turned(value, content.swapped))
    }

    /// Makes a value known to other boards, rulesets and runs. It took `work` expansions to find.
    pub(super) fn share(&mut self, content: Keyed<u128>, value: Value, work: u64) {
        let value = turned(value, content.swapped);
        if let Some(origins) = &mut self.contents.origins {
            origins.insert(content.key, self.shared.origin);
        }
        self.contents.values.insert(content.key, value.to_bits());
        if let Some(checkpoints) = self.checkpoints_for(work) {
            checkpoints.keep_value(content.key, value);
        }
    }
}

#[inline(always)]
pub(super) fn turned(value: Value, swapped: bool) -> Value {
    if swapped { -value } else { value }
}

pub(super) fn nimber_of(value: Value) -> usize {
    value.as_nimber().expect("impartial games have nimbers for values") as usize
}

/// One thread's use of the solver's table of contents.
pub(super) struct Contents {
    values: View<u128>,
    origins: Option<View<u128>>,
    /// For each size of component, a credit that each look-up spends and each hit restores.
    credit: [i32; 64],
}

impl Contents {
    pub fn new(solver: &Solver) -> Contents {
        Contents {
            values: View::new(solver.contents.clone()),
            origins: solver.origins.clone().map(View::new),
            credit: [256; 64],
        }
    }

    fn pays(&mut self, size: u32) -> bool {
        let credit = &mut self.credit[size.min(63) as usize];
        *credit -= i32::from(*credit > 0);
        *credit > 0
    }

    fn record_hit(&mut self, size: u32) {
        let credit = &mut self.credit[size.min(63) as usize];
        *credit = credit.saturating_add(4);
    }
}
