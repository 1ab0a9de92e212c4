use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::script::Host;
use crate::{Game, ThingId, Value};

/// Lua functions and TOML verbs of a host game's own, for [`Project::load_with`](crate::Project::load_with).
///
/// Replays and rewinds call them again, so what they return and do to the game should depend only on the game
/// and their arguments. An `Err` becomes a `script_error` at the line that called. So does a panic, as a
/// designer's missing argument should not end the game.
///
/// ```
/// use trapline::{Extensions, Files, Game, Project, Setup, Value};
///
/// let extensions = Extensions::new().function("difficulty", |_, _| Ok(Value::Int(3)));
/// let files = Files::from_iter([
///     ("content/a.toml", "[actor.boss]\nscript = 'boss.lua'"),
///     ("scripts/boss.lua", "function on_spawn(self) self:set_health(10 * difficulty()) end"),
/// ]);
/// let mut game = Game::new(&Project::load_with(files, extensions)?, Setup::empty())?;
/// let boss = game.spawn("boss", [0.0, 0.0])?;
/// assert_eq!(game.thing(boss).unwrap().health(), Some(30.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Extensions(pub(super) Host);

/// One use of a host's verb.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VerbCall {
    /// The whole entry of `effects`, the verb's own key included, without `chance`, `if_tag` and `unless_tag`.
    pub arguments: Value,
    /// The thing that fired, or the source of the status or effect.
    pub source: Option<ThingId>,
    /// The victim.
    pub target: Option<ThingId>,
}

impl Extensions {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a global function for hooks and scenarios. It takes the place of any other of that name.
    #[must_use]
    pub fn function(
        mut self,
        name: &str,
        function: impl Fn(&mut Game, &[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        self.0
            .functions
            .insert(name.into(), Arc::new(move |sim, values| caught(|| function(Game::of(sim), values))));
        self
    }

    /// Adds a verb for `effects`, which runs once for each victim. It takes the place of any other of that name.
    ///
    /// ```
    /// # use trapline::*;
    /// let extensions = Extensions::new().verb("banish", |game, call| {
    ///     let thing = call.target.ok_or("`banish` needs a victim")?;
    ///     game.act(Action::Remove { thing }).map_err(|error| error.to_string())
    /// });
    /// let toml = "[actor.player]\n[trap.pit]\neffects = [{ banish = true }]";
    /// let project = Project::load_with(Files::from_iter([("content/a.toml", toml)]), extensions)?;
    /// let mut game = Game::new(&project, Setup::empty())?;
    /// game.spawn("pit", [0.0, 0.0])?;
    /// game.spawn("player", [0.0, 0.0])?;
    /// game.step();
    /// assert_eq!(game.player(), None);
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn verb(
        mut self,
        name: &str,
        verb: impl Fn(&mut Game, &VerbCall) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.0.verbs.insert(
            name.into(),
            Arc::new(move |sim, arguments, source, target| {
                caught(|| verb(Game::of(sim), &VerbCall { arguments: arguments.clone(), source, target }))
            }),
        );
        self
    }
}

/// Unwinding would leave the chain that called half done, and a script's `pcall` could hide that.
fn caught<T>(call: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(format!("the host game's code panicked: {}", cause.unwrap_or("it gave no cause")))
    })
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extensions")
            .field("functions", &self.0.functions.keys())
            .field("verbs", &self.0.verbs.keys())
            .finish()
    }
}
