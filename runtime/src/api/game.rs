use std::rc::Rc;

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::script::Vm;
use crate::sim::rules::levels;
use crate::sim::{Owner, Scripts, Sim};
use crate::{
    Error, Event, EventKind, Files, Name, Overlay, Problems, Profile, Project, Rect, Scene, Screen, Thing,
    ThingId, Tile, Value, Vec2,
};

/// How a [`Game`] begins.
///
/// ```
/// # use trapline::*;
/// # let project = Project::load(Files::from_iter([("content/a.toml", "[level.forest]")]))?;
/// let game = Game::new(&project, Setup::new().level("forest").seed(7))?;
/// assert_eq!((game.level(), game.seed()), (Some("forest"), 7));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    level: Start,
    seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
enum Start {
    Default,
    Level(Name),
    Empty,
}

impl Setup {
    /// On the `start` of `[game]`, or else the level `main` or the only level, with the seed 1.
    pub fn new() -> Self {
        Self { level: Start::Default, seed: 1 }
    }

    /// On an empty floor without end, with the seed 1.
    pub fn empty() -> Self {
        Self { level: Start::Empty, ..Self::new() }
    }

    /// On this level.
    #[must_use]
    pub fn level(self, name: &str) -> Self {
        Self { level: Start::Level(name.into()), ..self }
    }

    /// With this seed. The same content, seed and actions give the same events.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new()
    }
}

/// A running world. It has no clock of its own: call [`step`](Self::step) 60 times a second.
///
/// It stays on the thread that made it; send the [`Project`] or a [`Snapshot`](crate::Snapshot) instead.
///
/// ```
/// # use trapline::*;
/// let project = Project::load(Files::from_iter([("content/a.toml", "[actor.player]\nspeed = 3")]))?;
/// let mut game = Game::new(&project, Setup::empty())?;
/// let player = game.spawn("player", [0.0, 0.0])?;
/// game.act(Action::WalkTo { thing: player, to: Vec2::new(3.0, 0.0) })?;
/// (0..TICKS_PER_SECOND).for_each(|_| game.step());
/// assert_eq!(game.thing(player).unwrap().position(), Vec2::new(3.0, 0.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct Game(pub(crate) Sim);

impl Game {
    /// Begins a run at tick 0. It fails with [`Error::Level`] if the level is not in the project.
    pub fn new(project: &Project, setup: Setup) -> Result<Self, Error> {
        Self::with_scripts(project, setup, Self::scripts_for(project), false)
    }

    pub(crate) fn scripts_for(project: &Project) -> Rc<dyn Scripts> {
        Rc::new(Vm::new(project.host()))
    }

    pub(crate) fn with_scripts(
        project: &Project,
        setup: Setup,
        scripts: Rc<dyn Scripts>,
        keep_all_remains: bool,
    ) -> Result<Self, Error> {
        let level = match &setup.level {
            Start::Default => Some(project.pick_level(None)?),
            Start::Level(name) => Some(project.pick_level(Some(name))?),
            Start::Empty => None,
        };
        let mut sim = Sim::new(project.0.clone(), scripts, setup.seed);
        sim.keep_all_remains = keep_all_remains;
        sim.start(level.as_deref()).map_err(Error::Level)?;
        Ok(Self(sim))
    }

    #[ref_cast_custom]
    pub(crate) fn of(sim: &mut Sim) -> &mut Self;

    #[ref_cast_custom]
    pub(crate) fn over(sim: &Sim) -> &Self;

    /// Runs one tick. It costs what moves or is due, however much else there is.
    /// While a [screen](Self::screen) shows, it changes nothing.
    ///
    /// # Panics
    /// From within a host's Lua function or verb.
    pub fn step(&mut self) {
        self.assert_between_ticks("step");
        self.0.step();
    }

    /// Takes the events so far, oldest first. They pile up until they are taken.
    ///
    /// The iterator does not borrow the game, so a loop over it can act on what it reads.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.0.tell_of_saves();
        let room = self.0.events.len().min(1024);
        std::mem::replace(&mut self.0.events, Vec::with_capacity(room)).into_iter()
    }

    /// Starts or stops timing hooks, which makes them a little slower. Stopping forgets the times.
    pub fn set_profiling(&self, on: bool) {
        self.0.scripts().set_profiling(on);
    }

    /// Time by script and hook, since profiling began.
    ///
    /// ```
    /// # use trapline::*;
    /// # let files = [("content/a.toml", "[actor.imp]\nscript = 'imp.lua'"), ("scripts/imp.lua", "function on_tick() end")];
    /// # let mut game = Game::new(&Project::load(Files::from_iter(files))?, Setup::empty())?;
    /// game.set_profiling(true);
    /// game.spawn("imp", [0.0, 0.0])?;
    /// game.step();
    /// let dearest = &game.profile().functions[0];
    /// assert_eq!((dearest.function.as_str(), dearest.calls), ("on_tick", 1));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn profile(&self) -> Profile {
        self.0.scripts().profile()
    }

    /// Swaps in new content, keeping the live world; or, on any error, changes nothing.
    /// Either way an event says so.
    ///
    /// ```
    /// # use trapline::*;
    /// let files = |toml| Files::from_iter([("content/a.toml", toml)]);
    /// let mut game = Game::new(&Project::load(files("[actor.player]"))?, Setup::empty())?;
    /// let player = game.spawn("player", [0.0, 0.0])?;
    /// game.reload(files("[actor.player]\nspeed = 9"))?;
    /// assert!(game.reload(files("[actor.player]\nspeed =")).is_err());
    /// assert_eq!(game.thing(player).unwrap().speed(), 9.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Panics
    /// From within a host's Lua function or verb.
    pub fn reload(&mut self, files: Files) -> Result<(), Problems> {
        self.assert_between_ticks("reload");
        let project = self
            .project()
            .reloaded(files)
            .inspect_err(|problems| self.refuse_reload(problems.to_string()))?;
        self.take_up(&project);
        Ok(())
    }

    pub(crate) fn take_up(&mut self, project: &Project) {
        levels::reload(&mut self.0, project.0.clone(), None);
    }

    pub(crate) fn refuse_reload(&mut self, message: String) {
        self.0.record(EventKind::ReloadFailed { message });
    }

    #[track_caller]
    pub(super) fn assert_between_ticks(&self, method: &str) {
        assert!(!self.0.is_busy(), "`Game::{method}` was called from within a Lua function or a verb");
    }

    /// The ticks run so far.
    pub fn tick(&self) -> u64 {
        self.0.world.tick()
    }

    /// The seed that it began with.
    pub fn seed(&self) -> u64 {
        self.0.world.seed()
    }

    /// The content in force.
    pub fn project(&self) -> &Project {
        Project::over(self.0.world.content())
    }

    /// The level in play.
    pub fn level(&self) -> Option<&str> {
        self.0.world.level().map(|(level, _)| level.name.as_str())
    }

    /// The side of a tile, in world units.
    pub fn tile_size(&self) -> f64 {
        self.0.world.terrain().tile_size
    }

    /// The tile under a point. All beyond the map is wall, and without a map all is floor.
    pub fn tile_at(&self, point: impl Into<Vec2>) -> Tile {
        let terrain = self.0.world.terrain();
        terrain.tile(terrain.locate(point.into()))
    }

    /// The name of the kind of tile under a point: `floor`, `wall`, `water` or a `[tile.NAME]`.
    pub fn tile_name_at(&self, point: impl Into<Vec2>) -> Name {
        let terrain = self.0.world.terrain();
        terrain.kind(terrain.locate(point.into())).name().into()
    }

    /// The level's map; without one the floor has no end.
    pub fn bounds(&self) -> Option<Rect> {
        self.0.world.terrain().bounds()
    }

    /// The oldest living thing tagged `player`.
    pub fn player(&self) -> Option<ThingId> {
        self.0.world.player()
    }

    /// A thing that is in the world, alive or dead.
    pub fn thing(&self, id: ThingId) -> Option<Thing<'_>> {
        Thing::new(&self.0, id)
    }

    /// The name of a thing that is in the world, or of the kind of tile that an event's id stands for.
    pub fn name_of(&self, id: ThingId) -> Option<Name> {
        self.0.world.name(id).filter(|_| self.0.world.exists(id))
    }

    /// Every thing in the world, oldest first.
    pub fn things(&self) -> impl Iterator<Item = Thing<'_>> {
        self.0.world.ids().into_iter().filter_map(|id| Thing::new(&self.0, id))
    }

    /// The things whose body or zone reaches into `rect`, oldest first. It costs what is there.
    pub fn things_in(&self, rect: Rect) -> impl Iterator<Item = Thing<'_>> {
        let near = self.0.world.ids_near(rect).into_iter().filter_map(|id| Thing::new(&self.0, id));
        near.filter(move |thing| {
            [Some(thing.body()), thing.zone()]
                .iter()
                .flatten()
                .any(|shape| shape.bounds(thing.position()).meets(rect))
        })
    }

    /// A copy of Lua's `world.state`, cut short where it is very large or deep.
    pub fn world_state(&self) -> Value {
        self.0.scripts().inspect(Owner::World)
    }

    /// What to draw for the part of the world in `view`. It costs what is in view.
    pub fn scene(&self, view: Rect) -> Scene {
        Scene::of(&self.0.world, view)
    }

    /// What to draw over that: the HUD and the screen, for a picture of `size` pixels.
    pub fn overlay(&self, size: impl Into<Vec2>) -> Overlay {
        Overlay::of(&self.0.world, size.into())
    }

    /// The screen that holds the game until [`Action::Choose`](crate::Action::Choose) answers it.
    pub fn screen(&self) -> Option<Screen> {
        self.0.world.screen().cloned()
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game")
            .field("tick", &self.tick())
            .field("level", &self.level())
            .finish_non_exhaustive()
    }
}
