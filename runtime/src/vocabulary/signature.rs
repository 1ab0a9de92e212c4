//! What a row of the vocabulary is, and the macros that make a table and its enum from rows.

use super::types::Type;
use super::{About, Form};
use crate::base::Value;

/// Where a word can be used: in a line of TOML, on one of Lua's values, or as a global function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Toml,
    Thing,
    Status,
    Effect,
    Hit,
    Incoming,
    World,
    Global,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub about: About,
    pub optional: bool,
}

impl Parameter {
    pub(super) const fn of<T: Type>(name: &'static str) -> Self {
        let name = if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name };
        let about = About { name, form: T::FORM, meaning: T::MEANING, default: T::DEFAULT };
        Self { about, optional: T::OPTIONAL }
    }
}

pub(crate) struct Signature {
    pub name: &'static str,
    pub meaning: &'static str,
    pub classes: &'static [Class],
    /// Lua gives these in order. TOML gives the first under the call's own name, and the others under theirs.
    pub arguments: &'static [Parameter],
    /// Lua gives these in a last table.
    pub options: &'static [Parameter],
    /// Each result as lua-language-server has it: `type name words`.
    pub returns: &'static [&'static str],
}

impl Signature {
    pub fn is_for(&self, class: Class) -> bool {
        self.classes.contains(&class)
    }

    /// Whether it takes a placement's keys beside its own options.
    pub fn places(&self) -> bool {
        self.options.iter().any(|option| matches!(option.about.form, Form::Placement))
    }

    /// The keys of Lua's table of options. The verbs of TOML take the `source` that a firing would give them.
    pub fn lua_options(&self) -> impl Iterator<Item = About> + Clone {
        let source = About { name: "source", form: Form::Thing, meaning: "", default: "" };
        keys(self.options).chain(self.is_for(Class::Toml).then_some(source))
    }

    /// The verb's own key in TOML.
    pub fn toml_key(&self) -> About {
        About { name: self.name, meaning: self.meaning, default: "", ..self.arguments[0].about }
    }

    pub fn toml_options(&self) -> impl Iterator<Item = About> {
        keys(&self.arguments[1..]).chain(keys(self.options))
    }
}

fn keys(parameters: &[Parameter]) -> impl Iterator<Item = About> + Clone {
    parameters.iter().map(|parameter| parameter.about).filter(|about| !matches!(about.form, Form::Placement))
}

/// The arguments of one call as TOML or Lua has them. They are asked for in the order of the signature.
pub(crate) trait Arguments {
    /// Nil if it is left out, and `None` if it has been refused.
    fn value(&mut self, about: &About) -> Option<Value>;

    /// Takes note of a mistake in the value that was asked for last.
    fn refuse(&mut self, about: &About, cause: String);
}

pub(super) fn read<T: Type>(given: &mut dyn Arguments, about: &About) -> Option<T::Read> {
    T::read(&given.value(about)?).map_err(|cause| given.refuse(about, cause)).ok()
}

pub(crate) struct Call<T> {
    pub signature: Signature,
    /// Reads every argument, so that one mistake hides no other.
    pub read: fn(&mut dyn Arguments) -> Option<T>,
}

/// Each row is `Variant = "name" for Classes (argument: Type) { option: Type } -> ["result"];`.
macro_rules! calls {
    ($(#[$doc:meta])* $enum:ident in $table:ident {$(
        $(#[doc = $meaning:literal])+
        $variant:ident = $name:literal for $($class:ident)* ($($argument:ident: $type:ty),*)
        $({ $($option:ident: $option_type:ty),* })? $(-> [$($result:literal),*])?;
    )*}) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum $enum {$(
            $variant {
                $($argument: <$type as Type>::Read,)*
                $($($option: Option<<$option_type as Type>::Read>,)*)?
            },
        )*}

        pub(crate) static $table: &[Call<$enum>] = &[$(Call {
            signature: Signature {
                name: $name,
                meaning: concat!($($meaning),+).trim_ascii(),
                classes: &[$(Class::$class),*],
                arguments: &[$(Parameter::of::<$type>(stringify!($argument))),*],
                options: &[$($(Parameter::of::<Option<$option_type>>(stringify!($option))),*)?],
                returns: &[$($($result),*)?],
            },
            read: |_given| {
                $(let $argument = argument!(_given, $argument, $type);)*
                $($(let $option = argument!(_given, $option, Option<$option_type>);)*)?
                Some($enum::$variant { $($argument: $argument?,)* $($($option: $option?,)*)? })
            },
        }),*];

        impl $enum {
            #[allow(dead_code, reason = "not every table is asked")]
            pub fn is_for(&self, class: Class) -> bool {
                match self { $(Self::$variant { .. } => [$(Class::$class),*].contains(&class),)* }
            }

            #[allow(dead_code, reason = "not every table is asked")]
            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $name,)* }
            }

            /// Visits each argument that is a label.
            #[allow(dead_code, reason = "not every table is asked")]
            #[inline]
            pub fn labels(&self, mut visit: impl FnMut(super::Use, &crate::base::Name)) {
                let mut visit = |labels: Option<(_, &[_])>| {
                    labels.inspect(|&(how, names)| names.iter().for_each(|name| visit(how, name)));
                };
                match self {$(
                    Self::$variant { $($argument,)* $($($option,)*)? } => {
                        $(visit(<$type as Type>::labels($argument));)*
                        $($(visit(<Option<$option_type> as Type>::labels($option));)*)?
                    }
                )*}
            }
        }
    };
}

macro_rules! argument {
    ($given:ident, $name:ident, $type:ty) => {
        read::<$type>($given, const { &Parameter::of::<$type>(stringify!($name)).about })
    };
}

pub(crate) struct Field {
    pub name: &'static str,
    /// As lua-language-server has it.
    pub lua_type: &'static str,
    pub meaning: &'static str,
    /// What can be assigned to it, if anything.
    pub takes: Option<Form>,
}

/// The fields of one class, as an enum.
pub(crate) trait Fields: Copy + 'static {
    /// An assignment to one of them.
    type Change;
    const CLASS: Class;
    const ALL: &'static [Self];
    /// In the order of `ALL`.
    const ABOUT: &'static [Field];

    /// `None` if it cannot be set.
    fn change(self, value: &Value) -> Option<Result<Self::Change, String>>;
}

/// Each row is `Variant = "name": "Lua type"`, and then `<- Type` if it can be set.
macro_rules! fields {
    ($enum:ident and $change:ident for $class:ident {$(
        $(#[doc = $meaning:literal])+ $variant:ident = $name:literal: $lua_type:literal $(<- $type:ty)?;
    )*}) => {
        #[derive(Clone, Copy)]
        pub(crate) enum $enum { $($variant),* }

        pub(crate) enum $change { $($($variant(<$type as Type>::Read),)?)* }

        impl Fields for $enum {
            type Change = $change;
            const CLASS: Class = Class::$class;
            const ALL: &'static [Self] = &[$(Self::$variant),*];
            const ABOUT: &'static [Field] = &[$(Field {
                name: $name,
                lua_type: $lua_type,
                meaning: concat!($($meaning),+).trim_ascii(),
                takes: [$(<$type as Type>::FORM)?].first().copied(),
            }),*];

            fn change(self, _value: &Value) -> Option<Result<$change, String>> {
                match self {
                    $($(Self::$variant => Some(<$type as Type>::read(_value).map($change::$variant)),)?)*
                    _ => None,
                }
            }
        }
    };
}
