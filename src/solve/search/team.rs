//! Several threads on one search. Each runs all of it, over shared tables, and the first to finish answers.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use super::Search;
use crate::compile::{Game, Key};
use crate::limits::{self, Budget};
use crate::solve::engine::Job;

/// Most searches are over before other threads would be worth their start.
const HEAD_START: Duration = Duration::from_millis(2);

/// Below this depth the threads of a search with cut-offs no longer keep out of each other's way.
const SHARED_DEPTH: u64 = 16;

/// Hashes of what the threads are searching just now. A wrong entry only changes the order of work.
pub(super) struct Claims([AtomicU64; 1024]);

/// Gives up a claim when dropped.
struct Claim<'a>(Option<&'a AtomicU64>);

impl Claims {
    /// `None` if another thread is at work on `key`.
    #[inline]
    fn claim(&self, key: u128) -> Option<Claim<'_>> {
        let hash = key.scatter() | 1;
        let slot = &self.0[(hash >> 32) as usize % self.0.len()];
        match slot.compare_exchange(0, hash, Ordering::Relaxed, Ordering::Relaxed) {
            Ok(_) => Some(Claim(Some(slot))),
            Err(other) => (other != hash).then_some(Claim(None)),
        }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, Ordering::Relaxed));
    }
}

impl<G: Game> Search<G> {
    pub(super) fn together<T: Send>(&mut self, job: &mut Job<'_>, work: impl Fn(&mut Search<G>) -> T + Sync) -> T {
        std::mem::swap(&mut self.calculator, job.calculator);
        let result =
            catch_unwind(AssertUnwindSafe(
                || if job.threads == 1 { work(self) } else { self.race(job.threads, &work) },
            ));
        std::mem::swap(&mut self.calculator, job.calculator);
        self.claims = None;
        self.report();
        result.unwrap_or_else(|reason| resume_unwind(reason))
    }

    fn race<T: Send>(&mut self, threads: usize, work: &(impl Fn(&mut Search<G>) -> T + Sync)) -> T {
        let over = Arc::new(AtomicBool::new(false));
        let budget = Budget::current().with_interrupt(over.clone());
        // Only the thread that ends the race has a result: the others are interrupted by it.
        let claims = Arc::new(Claims(std::array::from_fn(|_| AtomicU64::new(0))));
        let run = |search: &mut Search<G>| {
            // Each has a handle of its own, so that counting references to it does not hold the others up.
            search.claims = Some(Arc::new(claims.clone()));
            let result = catch_unwind(AssertUnwindSafe(|| budget.clone().run(|| work(search))));
            search.report();
            (!over.swap(true, Ordering::Relaxed)).then_some(result)
        };
        let (shared, solver, calculator) = (self.shared.clone(), self.solver.clone(), self.calculator.helper(false));
        let result = thread::scope(|scope| {
            let help = |thread| {
                thread::park_timeout(HEAD_START);
                if over.load(Ordering::Relaxed) {
                    None
                } else {
                    run(&mut Search {
                        calculator: calculator.helper(thread % 2 == 1),
                        ..Search::new(shared.clone(), solver.clone(), thread)
                    })
                }
            };
            // Where the system refuses a thread, the others do its share.
            let helpers: Vec<_> = (1..threads)
                .map_while(|thread| thread::Builder::new().spawn_scoped(scope, move || help(thread)).ok())
                .collect();
            let own = run(self);
            helpers.iter().for_each(|helper| helper.thread().unpark());
            helpers
                .into_iter()
                .fold(own, |result, helper| result.or(helper.join().unwrap_or_else(|reason| Some(Err(reason)))))
        });
        match result.expect("one thread ends the race") {
            Ok(Ok(answer)) => answer,
            Ok(Err(stop)) => limits::stop(stop),
            Err(reason) => resume_unwind(reason),
        }
    }

    /// Whether any of `options` passes `test`. All threads start with the first, which is likely to;
    /// after that each leaves for last those that another thread is in.
    #[inline]
    pub(super) fn any_in_turn<T>(
        &mut self,
        options: &[T],
        identity: impl Fn(&Self, &T) -> u128,
        mut test: impl FnMut(&mut Self, &T) -> bool,
        depth: u64,
    ) -> bool {
        if self.claims.is_none() || depth > SHARED_DEPTH {
            return options.iter().any(|option| test(self, option));
        }
        let mut deferred = Vec::new();
        let found = options.iter().enumerate().any(|(index, option)| {
            let passes = self.claiming(identity(self, option), index > 0, |search, _| test(search, option));
            deferred.extend(passes.is_none().then_some(option));
            passes == Some(true)
        });
        found || deferred.into_iter().any(|option| test(self, option))
    }

    /// Tells the other threads of `work` on `key` while it lasts. If `gives_way`, it is not done where one of them is at it.
    /// Otherwise `work` is told whether one is.
    #[inline(always)]
    pub(super) fn claiming<T>(
        &mut self,
        key: u128,
        gives_way: bool,
        work: impl FnOnce(&mut Self, bool) -> T,
    ) -> Option<T> {
        let claims = self.claims.clone();
        let claim = claims.as_ref().map(|claims| claims.claim(key));
        let is_guest = matches!(claim, Some(None));
        (!gives_way || !is_guest).then(|| work(self, is_guest))
    }

    /// Puts options into this thread's own order.
    pub(super) fn stagger<T>(&self, options: &mut [T], depth: u64) {
        if self.thread % 2 == 1 {
            options.reverse();
        }
        if self.thread > 1 && !options.is_empty() {
            options.rotate_left(
                ((self.thread / 2) as u64).wrapping_mul(0x9e37_79b9 + 2 * depth) as usize / 256 % options.len(),
            );
        }
    }
}
