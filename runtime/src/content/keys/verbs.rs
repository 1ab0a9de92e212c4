//! The verbs of `effects` and `while_inside`.
//!
//! Each reads its options before its own key, so that a mistake there hides none in them.

use super::entry::{Line, Syntax};
use super::{About, Form};
use crate::base::{Name, Value, Vec2, limits};
use crate::content::index::Section;
use crate::content::labels::Use;
use crate::content::{Aim, Amount, Destination, Hold, Span, Spot, Verb, scalar};

pub(in crate::content) const DEFAULT_DAMAGE_TYPE: &str = "physical";

const fn key(name: &'static str, form: Form, meaning: &'static str, default: &'static str) -> About {
    About { name, form, meaning, default }
}

const TYPE: About = key("type", Form::Name, "The type of damage, for `resist` and hooks.", "`\"physical\"`");
const OVER: About =
    key("over", Form::Span, "Pays the total across this time, starting on the next tick.", "at once");
const KEY: About = key("key", Form::Name, "The same key replaces; `status` and `remove_status` find it.", "");
const DURATION: About =
    key("duration", Form::Span, "How long it lasts.", "the status's own; else until removed");
const POWER: About = key("power", Form::Number, "The status's magnitude.", "the status's own");
const AMOUNT: About = key("amount", Form::Amount, "How many.", "1");
const DATA: About = key("data", Form::Data, "Handed to whoever receives it.", "");
const PARAMS: About = key("params", Form::Table, "Override the effect's own, key by key.", "");
const AT: About =
    key("at", Form::Point, "A point in the world.", "`shoot`: the victim; `spawn`: the firing thing");
const DIRECTION: About = key(
    "direction",
    Form::Either(&[Form::Point, one_of!(scalar::FACINGS)]),
    "Where it flies, as if the shooter faced right.",
    "",
);
const RANGE: About = key("range", Form::Number, "How far it flies in a `direction`.", "20");

const fn verb<T>(
    (name, form, meaning): (&'static str, Form, &'static str),
    options: &'static [About],
    read: fn(&mut Line) -> Option<T>,
) -> Syntax<T> {
    Syntax { about: key(name, form, meaning, ""), options, places: false, read }
}

const fn placing(syntax: Syntax<Verb>) -> Syntax<Verb> {
    Syntax { places: true, ..syntax }
}

pub(in crate::content) const VERBS: &[Syntax<Verb>] = &[
    verb(("damage", Form::Amount, "Takes health."), &[TYPE, OVER, KEY], |line| {
        let damage_type = label(line, "type", Use::DealsDamage).unwrap_or_else(|| DEFAULT_DAMAGE_TYPE.into());
        let (over, key) = (span(line, "over").unwrap_or_default(), status_key(line));
        Some(Verb::Damage { damage_type, over, key, amount: line.get("damage", scalar::amount)? })
    }),
    verb(("heal", Form::Amount, "Gives health."), &[OVER, KEY], |line| {
        let (over, key) = (span(line, "over").unwrap_or_default(), status_key(line));
        Some(Verb::Heal { over, key, amount: line.get("heal", scalar::amount)? })
    }),
    verb(("apply_status", Form::Name, "Applies a status."), &[DURATION, POWER], |line| {
        let (duration, power) = (span(line, "duration"), line.get("power", scalar::number));
        Some(Verb::ApplyStatus { duration, power, name: reference(line, "apply_status", Section::Status)? })
    }),
    verb(("remove_status", Form::Name, "Ends every status with this name, tag or key."), &[], |line| {
        Some(Verb::RemoveStatus { label: label(line, "remove_status", Use::NeedsStatusLabel)? })
    }),
    verb(("scale_speed", Form::Number, "Multiplies speed; 0 stops the victim."), &[DURATION, KEY], |line| {
        let (duration, key) = (span(line, "duration"), status_key(line));
        Some(Verb::ScaleSpeed { duration, key, factor: line.get("scale_speed", scalar::number)? })
    }),
    verb(
        ("knockback", Form::Amount, "Pushes this many units away from the source, over 12 ticks."),
        &[],
        |line| Some(Verb::Knockback { from: None, distance: line.get("knockback", scalar::amount)? }),
    ),
    verb(
        (
            "teleport",
            Form::Either(&[Form::Point, Form::Name]),
            "Moves the victim to a point, or to the nearest other thing with a tag.",
        ),
        &[],
        |line| {
            let to = match line.node.field("teleport")?.node.as_str() {
                Some(_) => Destination::Tagged(label(line, "teleport", Use::NeedsTag)?),
                None => Destination::Point(line.get("teleport", scalar::point)?),
            };
            Some(Verb::Teleport { to })
        },
    ),
    verb(("give", Form::Name, "Gives a resource."), &[AMOUNT], |line| {
        Some(Verb::Give { amount: amount(line), resource: line.get("give", scalar::name)? })
    }),
    verb(("take", Form::Name, "Takes a resource: all of the amount, or nothing."), &[AMOUNT], |line| {
        Some(Verb::Take { amount: amount(line), resource: line.get("take", scalar::name)? })
    }),
    verb(("popup", Form::Name, "Shows a popup at the victim."), &[], |line| {
        Some(Verb::Popup { name: reference(line, "popup", Section::Popup)? })
    }),
    placing(verb(("shoot", Form::Name, "Shoots a projectile."), &[AT, DIRECTION, RANGE], shoot)),
    placing(verb(("spawn", Form::Name, "Makes a thing, once a firing."), &[AT], |line| {
        let (at, name) = (line.get("at", scalar::point), reference(line, "spawn", Section::Thing)?);
        Some(Verb::Spawn { at, options: line.placement(&name), name })
    })),
    verb(
        ("signal", Form::Name, "Sends a signal to all that listen for it, once a firing."),
        &[DATA],
        |line| Some(Verb::Signal { data: data(line), name: label(line, "signal", Use::Sends)? }),
    ),
    verb(("emit", Form::Name, "Writes an event for the host game, once a firing."), &[DATA], |line| {
        Some(Verb::Emit { data: data(line), name: line.get("emit", scalar::name)? })
    }),
    verb(("effect", Form::Name, "Runs an `[effect.NAME]`."), &[PARAMS], |line| {
        let params = line.with("params", |reader, node| reader.params(node)).unwrap_or_default();
        Some(Verb::Effect { params, name: reference(line, "effect", Section::Effect)? })
    }),
];

pub(in crate::content) const HOLDS: &[Syntax<Hold>] = &[
    verb(("apply_status", Form::Name, "Holds a status."), &[POWER], |line| {
        let power = line.get("power", scalar::number);
        Some(Hold::Status { power, name: reference(line, "apply_status", Section::Status)? })
    }),
    verb(("scale_speed", Form::Number, "Multiplies speed."), &[KEY], |line| {
        Some(Hold::ScaleSpeed { key: status_key(line), factor: line.get("scale_speed", scalar::number)? })
    }),
    verb(
        ("drift", Form::Point, "Carries movers at this many units a second, as if facing right."),
        &[],
        |line| line.get("drift", velocity).map(Hold::Drift),
    ),
];

fn shoot(line: &mut Line) -> Option<Verb> {
    let range = line
        .get("range", |range| scalar::up_to(range, limits::COORDINATE))
        .unwrap_or(crate::content::DEFAULT_RANGE);
    let at = line.get("at", |at| {
        at.as_thing().map_or_else(|| scalar::point(at).map(Spot::Point), |id| Ok(Spot::Thing(id)))
    });
    let aim = match (at, line.get("direction", scalar::direction)) {
        (Some(_), Some(_)) => {
            line.get("direction", |_| Err("a shot has `at` or `direction`, not both".into()))?
        }
        (Some(spot), None) => Aim::At(spot),
        (None, Some(direction)) => Aim::Ahead(direction),
        (None, None) => Aim::Victim,
    };
    if let (Some(range), None) = (line.node.field("range"), line.node.field("direction")) {
        line.reader.warn(
            &range.key_span,
            "`range` does nothing without a `direction`: an aimed shot ends at its mark",
        );
    }
    let name = reference(line, "shoot", Section::Thing)?;
    Some(Verb::Shoot { aim, range, options: line.placement(&name), name })
}

fn velocity(value: &Value) -> Result<Vec2, String> {
    let velocity = scalar::point(value)?;
    scalar::up_to(&Value::number(velocity.length()), limits::SPEED).map(|_| velocity)
}

fn reference(line: &mut Line, key: &str, section: Section) -> Option<Name> {
    line.with(key, |reader, node| reader.reference(section, node))
}

fn label(line: &mut Line, key: &str, how: Use) -> Option<Name> {
    line.with(key, |reader, node| reader.label(how, node))
}

fn status_key(line: &mut Line) -> Option<Name> {
    label(line, "key", Use::HasStatusLabel)
}

fn span(line: &mut Line, key: &str) -> Option<Span> {
    line.with(key, |reader, node| reader.span(node))
}

fn amount(line: &mut Line) -> Amount {
    line.get("amount", scalar::amount).unwrap_or(Amount::Exact(1.0))
}

fn data(line: &mut Line) -> Value {
    line.with("data", |reader, node| reader.data(node)).unwrap_or_default()
}
