//! The types of parameters: how each is written, how it is read, and what it means as an option.

use std::any::Any;
use std::slice;

use super::{Form, Section, Use, scalar, values};
use crate::base::{self, Name, ThingId, Ticks, Value, Vec2, limits};

pub(crate) trait Type {
    type Read: Any;
    const FORM: Form;
    const MEANING: &'static str;
    const DEFAULT: &'static str;
    const OPTIONAL: bool = false;

    fn read(value: &Value) -> Result<Self::Read, String>;

    /// The labels that were read, if it is of those. For any other type this compiles to nothing.
    #[inline]
    fn labels(read: &Self::Read) -> Option<(Use, &[Name])> {
        let read: &dyn Any = read;
        match (Self::FORM, read.downcast_ref()) {
            (Form::Label(how), _) => Some((how, slice::from_ref(read.downcast_ref()?))),
            (Form::List(&Form::Label(how)), _) => Some((how, read.downcast_ref::<Vec<Name>>()?)),
            (_, Some(values::Destination::Tagged(tag))) => Some((Use::NeedsTag, slice::from_ref(tag))),
            _ => None,
        }
    }
}

impl<T: Type> Type for Option<T> {
    type Read = Option<T::Read>;
    const FORM: Form = T::FORM;
    const MEANING: &'static str = T::MEANING;
    const DEFAULT: &'static str = T::DEFAULT;
    const OPTIONAL: bool = true;

    fn read(value: &Value) -> Result<Self::Read, String> {
        (!value.is_nil()).then(|| T::read(value)).transpose()
    }

    #[inline]
    fn labels(read: &Self::Read) -> Option<(Use, &[Name])> {
        T::labels(read.as_ref()?)
    }
}

/// Each row is `Type: what it becomes = form, how it is read, "meaning", "default";`.
macro_rules! types {
    ($($type:ident: $read:ty = $form:expr, $reader:expr $(, $meaning:literal $(, $default:literal)?)?;)*) => {$(
        pub(crate) struct $type;

        impl Type for $type {
            type Read = $read;
            const FORM: Form = $form;
            const MEANING: &'static str = concat!($($meaning)?);
            const DEFAULT: &'static str = concat!($($($default)?)?);

            fn read(value: &Value) -> Result<$read, String> {
                let reader: fn(&Value) -> Result<$read, String> = $reader;
                reader(value)
            }
        }
    )*};
}

const FACING: Form = Form::Word(|| scalar::FACINGS.iter().map(|(word, _)| *word).collect());
const CORNER: Form = Form::Word(|| scalar::CORNERS.iter().map(|(word, _)| *word).collect());

types! {
    Flag: bool = Form::Flag, scalar::flag;
    Number: f64 = Form::Number, scalar::number;
    Amount: values::Amount = Form::Amount, scalar::amount;
    Count: values::Amount = Form::Amount, scalar::amount, "How many.", "1";
    Health: f64 = Form::Signed, |value| scalar::signed(value, f64::MAX).map(|to| to.clamp(0.0, limits::AMOUNT));
    Power: f64 = Form::Number, scalar::number, "The status's magnitude.", "the status's own";
    Stacks: u32 = Form::Whole, |value| scalar::whole(value, u32::MAX.into()).map(|stacks| stacks as u32);
    Charges: Option<u32> = Form::Whole, scalar::charges;
    Modifier: values::Modifier = Form::Modifier, scalar::modifier;

    Duration: Ticks = Form::Duration, scalar::duration;
    Delay: values::Span = Form::Span, scalar::span;
    Lasts: values::Span = Form::Span, scalar::span, "How long it lasts.", "the status's own; else until removed";
    Over: values::Span = Form::Span, scalar::span,
        "Pays the total across this time, starting on the next tick.", "at once";

    Thing: ThingId = Form::Thing, scalar::thing;
    Position: Vec2 = Form::Coordinates(["x", "y"]), scalar::point, "Where a `spawn` appears.", "the firing thing";
    Heading: Vec2 = Form::Coordinates(["dx", "dy"]), scalar::point;
    Velocity: Vec2 = Form::Point, scalar::velocity;
    Spot: values::Spot = Form::Spot, scalar::spot;
    Mark: values::Spot = Form::Spot, scalar::spot, "Where a `shoot` flies to.", "the victim";
    PushedFrom: values::Spot = Form::Spot, scalar::spot, "The point that it pushes away from.", "the source";
    Heard: values::Spot = Form::Spot, scalar::spot, "Where a `sound` comes from.", "the firing thing";
    Destination: values::Destination = Form::Destination, scalar::destination;
    Facing: f64 = Form::Degrees, scalar::facing;
    Direction: Vec2 = Form::Either(&[Form::Point, FACING]), scalar::direction,
        "Where it flies, as if the shooter faced right.";
    Angle: f64 = Form::Degrees, scalar::facing, "In place of `direction`. In a line it counts from the shooter's `facing`.";
    Shots: u64 = Form::Whole, |value| scalar::whole(value, limits::SHOTS as u64), "How many shots, fanned evenly about the aim.", "1";
    Spread: f64 = Form::Number, |value| scalar::up_to(value, 360.0),
        "The degrees from the first shot of a fan to the last. With 360 they go all round.", "0";
    Spin: f64 = Form::Signed, |value| scalar::signed(value, limits::SPIN);
    Range: f64 = Form::Number, |value| scalar::up_to(value, limits::COORDINATE),
        "How far it flies in a `direction`.", "20";
    Reach: f64 = Form::Number, scalar::reach;
    Extent: Vec2 = Form::Size, |value| match value.as_f64() {
        Some(_) => scalar::reach(value).map(Vec2::splat),
        None => scalar::shape(value).map(base::Shape::size),
    };
    Steps: u64 = Form::Whole, |value| scalar::whole(value, limits::AMOUNT as u64);
    Only: Vec<Name> = Form::List(&Form::Label(Use::NeedsTileTag)), scalar::names,
        "It changes only the tiles with one of these names or tags.", "all";
    ObjectId: u32 = Form::Whole, |value| scalar::whole(value, u32::MAX.into()).map(|id| id as u32);
    TileIndex: i64 = Form::Whole, scalar::tile_index;

    Tags: Vec<Name> = Form::Names, scalar::names;
    Word: Name = Form::Name, scalar::name;
    Function: Name = Form::Function, scalar::name;
    ThingName: Name = Form::Reference(Section::Thing), scalar::name;
    StatusName: Name = Form::Reference(Section::Status), scalar::name;
    EffectName: Name = Form::Reference(Section::Effect), scalar::name;
    SpriteName: Name = Form::Reference(Section::Sprite), scalar::name;
    PopupName: Name = Form::Reference(Section::Popup), scalar::name;
    ActionName: Name = Form::Reference(Section::Action), scalar::name;
    SoundName: Name = Form::Reference(Section::Sound), scalar::name;
    TileName: Name = Form::Reference(Section::Tile), scalar::name;
    TileTag: Name = Form::Label(Use::NeedsTileTag), scalar::name;
    LevelName: Name = Form::Reference(Section::Level), scalar::name;
    Signal: Name = Form::Label(Use::Sends), scalar::name;
    Choices: Vec<Name> = Form::List(&Form::Label(Use::Offers)), scalar::names;
    Clip: Name = Form::Label(Use::PlaysClip), scalar::name;
    Awaited: Name = Form::Label(Use::Listens), scalar::name;
    Tag: Name = Form::Label(Use::NeedsTag), scalar::name;
    AnyTag: Name = Form::Label(Use::NeedsTag), scalar::text;
    Stat: Name = Form::Label(Use::ReadsStat), scalar::text;
    ModifiedStat: Name = Form::Label(Use::ModifiesStat), scalar::name;
    Gift: Name = Form::Label(Use::Gives), scalar::name;
    Price: Name = Form::Label(Use::NeedsResource), scalar::name;
    Resource: Name = Form::Label(Use::NeedsResource), scalar::text;
    StatusTag: Name = Form::Label(Use::NeedsStatusLabel), scalar::text;
    StatusLabel: Name = Form::Label(Use::NeedsStatusLabel), scalar::name;
    Key: Name = Form::Label(Use::HasStatusLabel), scalar::name,
        "The same key replaces; `status` and `remove_status` find it.";
    DamageType: Name = Form::Label(Use::DealsDamage), scalar::name,
        "The type of damage, for `resist` and hooks.", "`\"physical\"`";

    Shown: Name = Form::Either(&[Form::Text, Form::Signed]), scalar::shown,
        "What a popup says, in place of its own `text`.";
    Figure: f64 = Form::Signed, |value| scalar::signed(value, f64::MAX);
    Corner: values::Corner = Form::Either(&[CORNER, Form::Point]), scalar::corner;
    Color: values::Color = Form::Color, scalar::color;
    Tint: Name = Form::Color, |value| scalar::color(value).and_then(|_| scalar::text(value));
    Scale: f64 = Form::Number, |value| scalar::up_to(value, limits::FACTOR);

    Data: Value = Form::Data, |value| Ok(value.clone()), "Handed to whoever receives it.";
    Params: Value = Form::Table, |value| match value {
        Value::Table(_) => Ok(value.clone()),
        other => Err(scalar::expected("a table of params such as `{ amount = 3 }`", other)),
    }, "Each key takes the place of the effect's own, whole.";
    Placement: Value = Form::Placement, |value| Ok(value.clone());
    State: () = Form::State, |_| Ok(());
}
