//! The work that waits for a verb to finish, and the cutting of chains that never do.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Acting, Arguments, Command, Hit};
use crate::base::{Name, Origin, ThingId, Value, limits};
use crate::sim::rules::{health, lifecycle, triggers};
use crate::sim::{Owner, Phase, Sim};
use crate::vocabulary::Hook;

/// Below this depth a chain is too short to be worth counting rounds in.
const UNCOUNTED_DEPTH: u32 = 4;

/// Work that waits until the outermost verb, firing or pulse has finished.
pub(in crate::sim) enum Job {
    Command(Box<Command>, Option<Origin>),
    Signal { name: Name, from: Option<ThingId>, data: Value },
    OnDamaged(Owner, Hit),
    OnDeath(Hit),
    DeathFiring(ThingId),
    OnRemove(Owner, &'static str),
}

/// What a chain can come round to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sim) enum ChainStep {
    /// The last is the script's index.
    Hook(Option<ThingId>, Hook, usize),
    Timer(Option<ThingId>),
    Firing(ThingId),
    Effect,
}

struct Link {
    step: ChainStep,
    cause: Option<usize>,
    depth: u32,
    /// A thing that stays, though dead or spent, for the waits that begin in this step.
    keeps: Option<ThingId>,
}

/// All that follows from one outermost hook or verb.
#[derive(Default)]
pub(super) struct Chain {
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
    rounds: FxHashMap<ChainStep, u32>,
    /// Whether a signal is being delivered, and the hooks that signals have reached.
    signals: u32,
    heard: FxHashSet<ChainStep>,
    /// Each `cancel` so far, with the step in which it was called.
    cancels: Vec<(Owner, Name, Option<usize>)>,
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

    /// Each hook that a signal reaches runs at no cost to the sender, but only once, or a loop that sends
    /// signals would never be stopped.
    #[inline]
    pub fn is_first_to_hear(&mut self, step: ChainStep) -> bool {
        self.signals > 0 && self.heard.insert(step)
    }

    /// The link at `link`, then its causes.
    fn links_from(&self, link: Option<usize>) -> impl Iterator<Item = &Link> {
        std::iter::successors(link, |&at| self.links[at].cause).map(|at| &self.links[at])
    }

    fn ancestry(&self, link: Option<usize>) -> impl Iterator<Item = ChainStep> {
        self.links_from(link).map(|link| link.step)
    }

    /// Adds a step, and says whether it has come round too often. Only its own causes count: a
    /// thousand plates may each signal one door.
    #[inline]
    fn comes_round(&mut self, step: ChainStep, cause: Option<usize>) -> bool {
        let depth = cause.map_or(0, |at| self.links[at].depth + 1);
        let keeps = if let ChainStep::Firing(id) = step { Some(id) } else { None };
        self.links.push(Link { step, cause, depth, keeps });
        // One effect may serve a long line of things, each of which acts once.
        if depth < UNCOUNTED_DEPTH || step == ChainStep::Effect {
            return false;
        }
        let at_most = self.rounds.entry(step).or_insert(UNCOUNTED_DEPTH);
        *at_most += 1;
        if *at_most <= limits::CHAIN_ROUNDS {
            return false;
        }
        let rounds = self.ancestry(cause).filter(|&earlier| earlier == step).count() as u32;
        self.rounds.insert(step, rounds + 1);
        rounds > limits::CHAIN_ROUNDS
    }
}

impl Sim {
    /// Whether a thing is to stay for a wait that begins now: in its firing, its death, or what those put off.
    pub(super) fn keeps(&self, id: ThingId) -> bool {
        self.dispatch.chain.links_from(self.acting().link).any(|link| link.keeps == Some(id))
    }

    pub(super) fn is_in_firing(&self, id: ThingId) -> bool {
        self.dispatch.chain.ancestry(self.acting().link).any(|step| step == ChainStep::Firing(id))
    }

    /// Has `owner` stay for the waits that begin in the running step, or in one that follows from it.
    pub(super) fn keep(&mut self, owner: Owner) {
        if let (Owner::Thing(id), Some(link)) = (owner, self.acting().link) {
            self.dispatch.chain.links[link].keeps = Some(id);
        }
    }

    /// `self:cancel`
    pub fn cancel(&mut self, owner: Owner, function: &Name) {
        self.world.cancel(owner, function);
        self.dispatch.chain.cancels.push((owner, function.clone(), self.acting().link));
    }

    /// Whether a hook that the running one set off has cancelled it. Its own `cancel` means its earlier calls.
    pub(super) fn was_cancelled(&self, owner: Owner, function: &str) -> bool {
        let mut since =
            self.dispatch.chain.cancels.iter().rev().take_while(|(.., link)| *link >= self.acting().link);
        since.any(|(whose, name, link)| {
            (*whose, name.as_str()) == (owner, function) && *link > self.acting().link
        })
    }

    pub(in crate::sim) fn defer(&mut self, job: Job) {
        if self.dispatch.chain.cut.is_none() {
            self.dispatch.chain.waiting.push_back((job, self.dispatch.acting));
        }
    }

    /// Runs a verb, a firing or a pulse; the outermost then does the work that waits.
    pub(in crate::sim) fn scope<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.dispatch.chain.scopes += 1;
        let result = run(self);
        if self.dispatch.chain.scopes == 1 {
            while let Some((job, acting)) = self.dispatch.chain.waiting.pop_front() {
                self.acting_as(Acting { waits: false, ..acting }, |sim| sim.run_job(job));
            }
        }
        self.dispatch.chain.scopes -= 1;
        self.end_chain_if_over();
        result
    }

    /// Runs one step of the chain, or gives `None` if the chain is cut.
    pub(in crate::sim) fn link<T>(
        &mut self,
        step: ChainStep,
        acting: Acting,
        origin: impl Fn(&Self) -> Origin,
        run: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.dispatch.chain.nesting += 1;
        if self.dispatch.chain.cut.is_none()
            && (self.dispatch.chain.comes_round(step, self.acting().link)
                || self.dispatch.chain.nesting > limits::CHAIN_DEPTH)
        {
            let message = format!(
                "this chain loops without end, and was cut: {}. Give it a condition that stops it, or a delay with `after`",
                self.describe_loop(step)
            );
            self.cut_chain(Cut::Loop, origin(self), message);
        }
        let acting = Acting { link: self.dispatch.chain.links.len().checked_sub(1), ..acting };
        let result = self.count_work(|sim| Some(origin(sim))).then(|| self.acting_as(acting, run));
        self.dispatch.chain.nesting -= 1;
        self.end_chain_if_over();
        result
    }

    /// Counts one piece of work, and says whether the chain may go on.
    pub(in crate::sim) fn count_work(&mut self, origin: impl FnOnce(&Self) -> Option<Origin>) -> bool {
        self.dispatch.chain.work += 1;
        if self.dispatch.chain.work > limits::CHAIN_WORK && self.dispatch.chain.cut.is_none() {
            let last = self
                .dispatch
                .chain
                .ancestry(self.acting().link)
                .next()
                .map_or(String::new(), |step| format!(", the last in {}", self.describe(step)));
            let message = format!(
                "more than {} hooks, firings and verbs followed from one cause{last}, so the chain was cut. \
                 Look for a loop, or spread the work over several ticks",
                limits::CHAIN_WORK
            );
            self.cut_chain(Cut::Flood, origin(self).unwrap_or_default(), message);
        }
        self.dispatch.chain.cut.is_none()
    }

    fn cut_chain(&mut self, cut: Cut, origin: Origin, message: String) {
        self.report(origin, message);
        self.dispatch.chain.cut = Some(cut);
        self.dispatch.chain.waiting.clear();
    }

    fn end_chain_if_over(&mut self) {
        if self.dispatch.chain.is_running() {
            return;
        }
        self.dispatch.chain.work = 0;
        self.dispatch.chain.cut = None;
        self.dispatch.chain.links.clear();
        self.dispatch.chain.cancels.clear();
        if !self.dispatch.chain.rounds.is_empty() {
            self.dispatch.chain.rounds = FxHashMap::default();
        }
        if !self.dispatch.chain.heard.is_empty() {
            self.dispatch.chain.heard = FxHashSet::default();
        }
        if self.world.phase == Phase::BetweenTicks {
            lifecycle::clear_away(self);
        }
    }

    /// The steps that led from `step` back to it, or else the last few.
    fn describe_loop(&self, step: ChainStep) -> String {
        let mut steps: Vec<ChainStep> = self.dispatch.chain.ancestry(self.acting().link).take(12).collect();
        steps.truncate(steps.iter().position(|&earlier| earlier == step).map_or(3, |at| at + 1));
        steps.into_iter().rev().chain([step]).map(|step| self.describe(step)).collect::<Vec<_>>().join(" -> ")
    }

    fn describe(&self, step: ChainStep) -> String {
        let who = |id: Option<ThingId>| {
            id.and_then(|id| Some(format!("{} {id}", self.world.name(id)?))).unwrap_or_default()
        };
        match step {
            ChainStep::Hook(thing, hook, script) => {
                let script = self.world.content().scripts.values().find(|known| known.index == script);
                format!("`{}` of {} ({})", hook.name(), who(thing), script.map_or("", |script| &script.path))
            }
            ChainStep::Timer(thing) => format!("a timer of {}", who(thing)),
            ChainStep::Firing(thing) => format!("the firing of {}", who(Some(thing))),
            ChainStep::Effect => "an effect".into(),
        }
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Command(command, origin) => {
                if let Err(message) = self.obey(*command, origin.as_ref()) {
                    self.report(origin.unwrap_or_default(), message);
                }
            }
            Job::Signal { name, from, data } => {
                self.dispatch.chain.signals += 1;
                triggers::deliver(self, &name, from, &data);
                self.dispatch.chain.signals -= 1;
            }
            Job::OnDamaged(owner, hit) => health::tell_damaged(self, owner, hit),
            Job::OnDeath(hit) => health::tell_of_death(self, hit),
            Job::DeathFiring(id) => triggers::fire_on_death(self, id),
            Job::OnRemove(owner, reason) => _ = self.call(owner, Hook::OnRemove, Arguments::Reason(reason)),
        }
    }
}
