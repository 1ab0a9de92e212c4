//! Finds out whether a value can be saved, and which tables it brings along.

use rustc_hash::FxHashSet;

use crate::base::is_lua_word;
use crate::script::data::extra_weight;
use crate::script::fault::Result;
use crate::script::ffi::{Kind, Slot, Watch};
use crate::script::library::is_pairs_step;
use crate::script::sandbox::{Sandbox, definition};

/// What looking at a table and at one of its entries counts as, in instructions.
const TABLE_COST: usize = 30;
const ENTRY_COST: usize = 6;
const STEPS_SHOWN: usize = 6;

/// What is to hold the value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum Keeper {
    State,
    /// A variable may also hold statuses, a hook's arguments, `params` as they are, and a loop of `pairs`.
    Variable,
}

/// The tables that are in no `state` and no catalogue.
pub(in crate::script) struct Found {
    /// A list of them, on the stack.
    pub tables: Slot,
    pub count: i64,
    /// In values.
    pub size: usize,
}

/// What cannot be saved, and where in the value it lies.
pub(in crate::script) struct Unfit {
    what: String,
    is_function: bool,
}

impl Unfit {
    pub fn in_state(&self) -> String {
        format!("`state` is saved, so it cannot hold {self}")
    }
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let fix = match self.is_function {
            true => {
                "keep a function from the top level of a file, or the plain data behind this one, such as the name of a step or the time left"
            }
            false => "keep what you need of it, such as its name",
        };
        write!(f, "{}; {fix}", self.what)
    }
}

struct Survey<'a> {
    sandbox: &'a Sandbox,
    keeper: Keeper,
    found: Found,
    seen: FxHashSet<usize>,
}

impl Sandbox {
    /// Whether anything can hold it, with nothing to look into.
    #[inline]
    pub fn is_plain(&self, value: Slot) -> bool {
        match self.stack().kind(value) {
            Kind::Table | Kind::Function => false,
            Kind::Userdata => self.stack().thing(value).is_some(),
            _ => true,
        }
    }

    /// For a `state`, it puts copies in place of `params`, `value` itself included.
    pub fn survey(&self, value: Slot, keeper: Keeper) -> Result<Result<Found, Unfit>> {
        let mut survey = Survey::new(self, keeper);
        if survey.is_fit(value)? {
            self.guard.charge(survey.found.count as usize * TABLE_COST + survey.found.size * ENTRY_COST)?;
            return Ok(Ok(survey.found));
        }
        // Which one is met first must not go by the order of a hash table.
        Survey::new(self, keeper).first_unfit(value).map(Err)
    }
}

impl<'a> Survey<'a> {
    fn new(sandbox: &'a Sandbox, keeper: Keeper) -> Self {
        let found = Found { tables: sandbox.stack().push_table(1, 0), count: 0, size: 0 };
        Self { sandbox, keeper, found, seen: FxHashSet::default() }
    }

    /// Says whether the value itself is fit, and lists it if it has to be looked into.
    fn meet(&mut self, value: Slot) -> Result<bool> {
        let (sandbox, stack, is_state) = (self.sandbox, self.sandbox.stack(), self.keeper == Keeper::State);
        if sandbox.is_plain(value) {
            return Ok(true);
        }
        let Some(extra) = stack.extra(value) else {
            if !is_state && is_pairs_step(stack, value) {
                return (1..=2).try_fold(true, |is_fit, nth| match stack.upvalue(value, nth) {
                    Some((.., table)) => Ok(self.meet(table)? && is_fit),
                    None => Ok(false),
                });
            }
            return Ok(sandbox.catalogues.has(stack, value) || (!is_state && stack.payload(value).is_some()));
        };
        match extra.watch() {
            Watch::Kept if !is_state || sandbox.accounts.is_open(extra.account()) => return Ok(true),
            Watch::Params if is_state => stack.set(value, sandbox.push_data(&sandbox.data(value)?)?),
            Watch::Params => return Ok(true),
            _ if sandbox.catalogues.has(stack, value) => return Ok(true),
            _ => {}
        }
        if self.seen.insert(stack.address(value)) {
            self.found.count += 1;
            stack.put_at(self.found.tables, self.found.count, value);
        }
        Ok(true)
    }

    fn is_fit(&mut self, value: Slot) -> Result<bool> {
        let (stack, mut next) = (self.sandbox.stack(), 0);
        let mut is_fit = self.meet(value)?;
        while is_fit && next < self.found.count {
            next += 1;
            stack.scoped(|| {
                let table = stack.get_at(self.found.tables, next);
                is_fit &= stack.metatable(table).map_or(Ok(true), |metatable| self.meet(metatable))?;
                stack.each(table, |key, value| {
                    self.found.size += 1 + extra_weight(stack, key) + extra_weight(stack, value);
                    let is_params =
                        |slot| stack.extra(slot).is_some_and(|extra| extra.watch() == Watch::Params);
                    let is_replaced = is_params(value);
                    is_fit &= (is_params(key) || self.meet(key)?) && self.meet(value)?;
                    if is_replaced {
                        stack.put(table, key, value);
                    }
                    Result::<()>::Ok(())
                })
            })?;
        }
        Ok(is_fit)
    }

    fn first_unfit(&mut self, value: Slot) -> Result<Unfit> {
        let (sandbox, stack) = (self.sandbox, self.sandbox.stack());
        // For each table that is listed, and last for what is unfit: the table that holds it, and how.
        let (mut ways, unfit) = (Vec::<(usize, String)>::new(), stack.push_nil());
        let mut meet = |survey: &mut Self, value: Slot, holder: usize, step: &dyn Fn() -> String| {
            if stack.is_nil(unfit) {
                let is_fit = survey.meet(value)?;
                ways.resize_with(survey.found.count as usize + usize::from(!is_fit), || (holder, step()));
                if !is_fit {
                    stack.set(unfit, value);
                }
            }
            Result::<()>::Ok(())
        };
        meet(self, value, 0, &String::new)?;
        let mut next = 0;
        while stack.is_nil(unfit) && next < self.found.count as usize {
            next += 1;
            stack.scoped(|| {
                let table = stack.get_at(self.found.tables, next as i64);
                sandbox.each_in_order(table, |key, value| {
                    let step = || match (sandbox.key_text(&sandbox.value(key)), stack.kind(key)) {
                        (word, Kind::Text) if is_lua_word(&word) => format!(".{word}"),
                        (_, Kind::Table | Kind::Function) => "[...]".into(),
                        _ => format!("[{}]", sandbox.describe(&sandbox.value(key))),
                    };
                    meet(self, stack.push_copy(key), next, &|| "[a key]".into())?;
                    meet(self, value, next, &step)
                })?;
                stack
                    .metatable(table)
                    .map_or(Ok(()), |metatable| meet(self, metatable, next, &|| "[its metatable]".into()))
            })?;
        }
        let up = std::iter::successors(ways.last(), |(holder, _)| ways.get(holder.checked_sub(1)?));
        let mut steps: Vec<&str> = up.take(STEPS_SHOWN).map(|(_, step)| step.as_str()).collect();
        steps.reverse();
        let made = sandbox.value(unfit).as_function().map(definition);
        let what = match &made {
            Some(Some(origin)) => format!("a function that a hook made (at {origin})"),
            Some(None) => "a function that the library made for one use".into(),
            None => sandbox.kind_at(unfit),
        };
        let path = steps.concat();
        let what =
            if path.is_empty() { what } else { format!("{what}, as in `{}`", path.trim_start_matches('.')) };
        Ok(Unfit { what, is_function: made.is_some() })
    }
}
