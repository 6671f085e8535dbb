//! Any ground ruleset, on a board of any size: guards and effects are gates, evaluated as they are needed.

mod outlook;
mod survey;

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::game::{Anomaly, Components, Game, Keyed, Movers, Successor, Traits};
use super::ground::{Ground, Slot, Write};
use crate::board::PieceId;
use crate::limits;
use crate::play::Player;
use crate::rules::{MAX_SETTLING, State, Turn};
use outlook::Outlook;
use survey::Survey;

pub(super) struct Circuitry {
    ground: Ground,
    splits: bool,
    /// The bits that each slot has in [`Facts`]: a power of two.
    stride: usize,
    /// For each slot, the instances whose cubes test it.
    watchers: Vec<Vec<u32>>,
    /// For each region and node, the arcs that lead to it.
    arrivals: Vec<Vec<Vec<(u32, u32)>>>,
}

/// A bit for each slot and piece: what each slot holds, or what it may come to hold.
#[derive(Clone, PartialEq)]
struct Facts {
    words: Vec<u64>,
    stride: usize,
}

/// A component keeps the whole board, since gates may rest on pieces that it cannot change.
#[derive(Clone)]
pub(super) struct Position {
    facts: Facts,
    /// A bit for each instance that is this component's, and a digest of those. `None` is all of them.
    scope: Option<Arc<(Vec<u64>, u128)>>,
    /// Set by splitting: the key, and the number of moves that may yet be legal.
    surveyed: Option<(u128, u32)>,
}

impl Facts {
    #[inline]
    fn get(&self, slot: Slot) -> u64 {
        let bit = slot as usize * self.stride;
        self.words[bit / 64] >> (bit % 64) & u64::MAX >> (64 - self.stride)
    }

    #[inline]
    fn set(&mut self, slot: Slot, pieces: u64) {
        let bit = slot as usize * self.stride;
        self.words[bit / 64] ^= (self.get(slot) ^ pieces) << (bit % 64);
    }
}

impl Position {
    fn owns(&self, instance: usize) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.0[instance / 64] >> (instance % 64) & 1 == 1)
    }
}

fn digest(words: &[u64]) -> u128 {
    xxh3_128(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<smallvec::SmallVec<[u8; 128]>>())
}

impl Circuitry {
    pub fn new(ground: Ground, pieces: usize, splits: bool) -> Circuitry {
        let mut watchers = vec![Vec::new(); ground.circuit.slots];
        for (instance, index) in ground.instances.iter().zip(0..) {
            instance.effect.cube.iter().for_each(|(slot, _)| watchers[*slot as usize].push(index));
        }
        let arrivals = ground.circuit.regions.iter().map(|region| {
            let mut arrivals = vec![Vec::new(); region.starts.len()];
            (0..)
                .zip(&region.arcs)
                .for_each(|(from, arcs)| arcs.iter().for_each(|&(to, gate)| arrivals[to as usize].push((from, gate))));
            arrivals
        });
        Circuitry { stride: pieces.next_power_of_two(), arrivals: arrivals.collect(), ground, splits, watchers }
    }

    /// The content key of a position in which some slots are blank, and no move may touch those.
    pub fn content_of(&self, pieces: impl Iterator<Item = Option<PieceId>>) -> Keyed<u128> {
        Survey::new(self, &self.holding(pieces)).figure.digest()
    }

    fn holding(&self, pieces: impl Iterator<Item = Option<PieceId>>) -> Position {
        let mut facts =
            Facts { words: vec![0; (self.ground.circuit.slots * self.stride).div_ceil(64)], stride: self.stride };
        (0..).zip(pieces).for_each(|(slot, piece)| facts.set(slot, piece.map_or(0, |piece| 1 << piece)));
        Position { facts, scope: None, surveyed: None }
    }

    fn settled(&self, mut facts: Facts) -> Facts {
        for _ in 0..MAX_SETTLING + self.ground.circuit.slots {
            let mut changed = false;
            for writes in &self.ground.settlings {
                let after = Outlook::new(self, &facts).written(writes);
                changed |= after != facts;
                facts = after;
            }
            if !changed {
                return facts;
            }
        }
        Anomaly::Endless.raise()
    }
}

impl Outlook<'_> {
    fn written(&mut self, writes: &[Write]) -> Facts {
        limits::spend(1 + (writes.len() + self.facts.words.len()) / 32);
        let mut after = self.facts.clone();
        writes
            .iter()
            .filter(|write| self.gate(write.when).may_hold())
            .for_each(|write| after.set(write.slot, 1 << write.piece));
        after
    }
}

impl Game for Arc<Circuitry> {
    type Position = Position;
    type Key = u128;

    fn position(&self, state: &State) -> Position {
        self.holding(state.pieces.iter().copied().map(Some))
    }

    fn split(&self, position: &Position, components: &mut Components<Position>) {
        if !self.splits {
            return components.push(position.clone());
        }
        let found = Survey::new(self, position).components();
        let alone = found.len() == 1;
        components.extend(found.into_iter().map(|(key, instances)| {
            let scope = || {
                let mut bits = vec![0; self.ground.instances.len().div_ceil(64)];
                instances.iter().for_each(|&instance| bits[instance as usize / 64] |= 1 << (instance % 64));
                let digest = digest(&bits);
                Some(Arc::new((bits, digest)))
            };
            limits::spend(1 + position.facts.words.len() / 32);
            let scope = if alone { position.scope.clone() } else { scope() };
            Position { facts: position.facts.clone(), scope, surveyed: Some((key, instances.len() as u32)) }
        }));
    }

    fn options(&self, position: &Position, options: &mut Vec<Successor<Position>>) {
        limits::spend(self.ground.instances.len() / 32);
        let mut outlook = Outlook::new(self, &position.facts);
        for (index, instance) in self.ground.instances.iter().enumerate() {
            if position.owns(index) && outlook.allows(&instance.effect) {
                let position = Position {
                    facts: self.settled(outlook.written(&instance.effect.writes)),
                    scope: position.scope.clone(),
                    surveyed: None,
                };
                options.push(Successor {
                    position,
                    movers: instance.movers,
                    turn: Turn { again: instance.effect.again, entails: false },
                    label: index as u32,
                });
            }
        }
    }

    fn key(&self, position: &Position) -> Keyed<u128> {
        Keyed { key: position.surveyed.map_or_else(|| self.raw_key(position), |(key, _)| key), swapped: false }
    }

    fn raw_key(&self, position: &Position) -> u128 {
        digest(&position.facts.words).wrapping_add(position.scope.as_ref().map_or(0, |scope| scope.1.rotate_left(1)))
    }

    fn content(&self, position: &Position) -> Keyed<u128> {
        Survey::new(self, position).figure.digest()
    }

    fn traits(&self) -> Traits {
        let impartial = self.ground.endings.is_empty()
            && self.ground.instances.iter().all(|instance| instance.movers == Movers::BOTH);
        Traits { impartial, finds_isomorphisms: true, ..Traits::default() }
    }

    fn size(&self, position: &Position) -> u32 {
        position.surveyed.map_or(u32::MAX, |(_, moves)| moves)
    }

    fn winner(&self, position: &Position, to_move: Player) -> Option<Player> {
        let mut outlook = (!self.ground.endings.is_empty()).then(|| Outlook::new(self, &position.facts))?;
        [to_move.opponent(), to_move].into_iter().find_map(|player| {
            let (_, wins, _) = self
                .ground
                .endings
                .iter()
                .find(|(owner, _, gate)| *owner == player && outlook.gate(*gate).may_hold())?;
            Some(if *wins { player } else { player.opponent() })
        })
    }
}
