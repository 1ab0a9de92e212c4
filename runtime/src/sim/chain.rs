//! Who is acting, the work that waits for them to finish, and the cutting of chains that never do.

use std::collections::VecDeque;
use std::mem;

use rustc_hash::FxHashMap;

use super::{Arguments, Command, Hit, Owner, Phase, Sim, Version};
use crate::base::{Name, Origin, ThingId, Value, limits};
use crate::content::Hook;

/// Below this depth a chain is too short to be worth counting rounds in.
const UNCOUNTED_DEPTH: u32 = 4;

/// On whose behalf the running code acts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Acting {
    /// The thing whose hook or firing it is, or the status's owner. Its random stream is used.
    pub thing: Option<ThingId>,
    /// What its verbs name as their source.
    pub source: Option<ThingId>,
    pub version: Option<Version>,
    /// It is in a hook of the damage path.
    pub secondary: bool,
    /// It is in a `before_*` hook, so its commands wait.
    pub waits: bool,
    /// The step that it belongs to, as an index of `Chain::links`.
    pub link: Option<usize>,
}

/// Work that waits until the outermost verb, firing or pulse has finished.
pub(super) enum Job {
    Command(Box<Command>, Option<Origin>),
    Signal { name: Name, from: Option<ThingId>, data: Value },
    OnDamaged(Owner, Hit),
    OnDeath(Hit),
    DeathFiring(ThingId),
    OnRemove(Owner, &'static str),
}

/// What a chain can come round to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// The last is the script's index.
    Hook(Option<ThingId>, Hook, usize),
    Timer(Option<ThingId>),
    Firing(ThingId),
    Effect,
}

struct Link {
    step: Step,
    cause: Option<usize>,
    depth: u32,
}

/// All that follows from one outermost hook or verb.
#[derive(Default)]
pub(super) struct Chain {
    pub acting: Acting,
    /// Nothing more runs until it has unwound.
    pub cut: Option<Cut>,
    waiting: VecDeque<(Job, Acting)>,
    /// Verbs, firings and pulses under way.
    scopes: u32,
    /// Hooks, firings and effects under way.
    nesting: usize,
    work: u64,
    links: Vec<Link>,
    /// No fewer than the times that a step has come round.
    rounds: FxHashMap<Step, u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Loop,
    Flood,
}

impl Chain {
    pub fn is_running(&self) -> bool {
        self.scopes > 0 || self.nesting > 0
    }

    /// The step under way, then its causes.
    fn ancestry(&self) -> impl Iterator<Item = Step> {
        std::iter::successors(self.acting.link, |&at| self.links[at].cause).map(|at| self.links[at].step)
    }

    /// Adds a step, and says whether it has come round too often. Only its own causes count: a
    /// thousand plates may each signal one door.
    fn comes_round(&mut self, step: Step) -> bool {
        let cause = self.acting.link;
        let depth = cause.map_or(0, |at| self.links[at].depth + 1);
        self.links.push(Link { step, cause, depth });
        // One effect may serve a long line of things, each of which acts once.
        if depth < UNCOUNTED_DEPTH || step == Step::Effect {
            return false;
        }
        let at_most = self.rounds.entry(step).or_insert(UNCOUNTED_DEPTH);
        *at_most += 1;
        if *at_most <= limits::CHAIN_ROUNDS {
            return false;
        }
        let rounds = self.ancestry().filter(|&earlier| earlier == step).count() as u32;
        self.rounds.insert(step, rounds + 1);
        rounds > limits::CHAIN_ROUNDS
    }
}

impl Sim {
    pub(super) fn defer(&mut self, job: Job) {
        if self.chain.cut.is_none() {
            self.chain.waiting.push_back((job, self.chain.acting));
        }
    }

    /// Runs a verb, a firing or a pulse; the outermost then does the work that waits.
    pub(super) fn scope<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.chain.scopes += 1;
        let result = run(self);
        if self.chain.scopes == 1 {
            while let Some((job, acting)) = self.chain.waiting.pop_front() {
                self.acting_as(Acting { waits: false, ..acting }, |sim| sim.run_job(job));
            }
        }
        self.chain.scopes -= 1;
        self.end_chain_if_over();
        result
    }

    pub(super) fn acting_as<T>(&mut self, acting: Acting, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.chain.acting, acting);
        let result = run(self);
        self.chain.acting = outer;
        result
    }

    /// Runs one step of the chain, or gives `None` if the chain is cut.
    pub(super) fn link<T>(
        &mut self,
        step: Step,
        acting: Acting,
        origin: impl Fn() -> Origin,
        run: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.chain.nesting += 1;
        if self.chain.cut.is_none()
            && (self.chain.comes_round(step) || self.chain.nesting > limits::CHAIN_DEPTH)
        {
            let message = format!(
                "this chain loops without end, and was cut: {}. Give it a condition that stops it, or a delay with `after`",
                self.describe_loop(step)
            );
            self.cut_chain(Cut::Loop, origin(), message);
        }
        let acting = Acting { link: self.chain.links.len().checked_sub(1), ..acting };
        let result = self.count_work(|| Some(origin())).then(|| self.acting_as(acting, run));
        self.chain.nesting -= 1;
        self.end_chain_if_over();
        result
    }

    /// Counts one piece of work, and says whether the chain may go on.
    pub(super) fn count_work(&mut self, origin: impl FnOnce() -> Option<Origin>) -> bool {
        self.chain.work += 1;
        if self.chain.work > limits::CHAIN_WORK && self.chain.cut.is_none() {
            let last = self
                .chain
                .ancestry()
                .next()
                .map_or(String::new(), |step| format!(", the last in {}", self.describe(step)));
            let message = format!(
                "more than {} hooks, firings and verbs followed from one cause{last}, so the chain was cut. \
                 Look for a loop, or spread the work over several ticks",
                limits::CHAIN_WORK
            );
            self.cut_chain(Cut::Flood, origin().unwrap_or_default(), message);
        }
        self.chain.cut.is_none()
    }

    fn cut_chain(&mut self, cut: Cut, origin: Origin, message: String) {
        self.report(origin, message);
        self.chain.cut = Some(cut);
        self.chain.waiting.clear();
    }

    fn end_chain_if_over(&mut self) {
        if self.chain.is_running() {
            return;
        }
        self.chain.work = 0;
        self.chain.cut = None;
        self.chain.links.clear();
        if !self.chain.rounds.is_empty() {
            self.chain.rounds = FxHashMap::default();
        }
        if self.phase == Phase::BetweenTicks {
            self.clear_away();
        }
    }

    /// The steps that led from `step` back to it, or else the last few.
    fn describe_loop(&self, step: Step) -> String {
        let mut steps: Vec<Step> = self.chain.ancestry().take(12).collect();
        steps.truncate(steps.iter().position(|&earlier| earlier == step).map_or(3, |at| at + 1));
        steps.into_iter().rev().chain([step]).map(|step| self.describe(step)).collect::<Vec<_>>().join(" -> ")
    }

    fn describe(&self, step: Step) -> String {
        let who = |id: Option<ThingId>| {
            id.and_then(|id| Some(format!("{} {id}", self.name(id)?))).unwrap_or_default()
        };
        match step {
            Step::Hook(thing, hook, script) => {
                let script = self.content().scripts.values().find(|known| known.index == script);
                format!("`{}` of {} ({})", hook.name(), who(thing), script.map_or("", |script| &script.path))
            }
            Step::Timer(thing) => format!("a timer of {}", who(thing)),
            Step::Firing(thing) => format!("the firing of {}", who(Some(thing))),
            Step::Effect => "an effect".into(),
        }
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Command(command, origin) => {
                if let Err(message) = self.obey(*command, origin.as_ref()) {
                    self.report(origin.unwrap_or_default(), message);
                }
            }
            Job::Signal { name, from, data } => self.deliver(&name, from, &data),
            Job::OnDamaged(owner, hit) => self.tell_damaged(owner, hit),
            Job::OnDeath(mut hit) => {
                _ = self.call(Owner::Thing(hit.target), Hook::OnDeath, Arguments::Hit(&mut hit))
            }
            Job::DeathFiring(id) => self.fire_on_death(id),
            Job::OnRemove(owner, reason) => _ = self.call(owner, Hook::OnRemove, Arguments::Reason(reason)),
        }
    }
}
