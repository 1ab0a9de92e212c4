//! Stored types, and copies between two of the same shape. A field that one side lacks stops the build.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::{Array, SmallVec};

use crate::base::{Name, Origin, ThingId, Value, Vec2};
use crate::content::Kind;

pub(crate) trait Convert<T> {
    fn convert(&self) -> T;
}

/// Declares stored types, whose fields the whole crate can read.
macro_rules! forms {
    ($($(#[$meta:meta])* $keyword:ident $name:ident $body:tt)*) => {$(forms!(@ $(#[$meta])* $keyword $name $body);)*};
    (@ $(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub(crate) struct $name { $($(#[$field_meta])* pub $field: $type),* }
    };
    (@ $(#[$meta:meta])* enum $name:ident $variants:tt) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub(crate) enum $name $variants
    };
}

/// `A => B { fields }` or `enum A => B { Variant, Tuple(a), Named { b } }`.
/// The fields after a `;` are those of `B` alone, and take their defaults.
macro_rules! convert {
    (enum $from:ty => $to:ty { $($variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* }) => {
        impl $crate::save::Convert<$to> for $from {
            fn convert(&self) -> $to {
                type To = $to;
                match self {$(
                    Self::$variant $(($($part),*))? $({ $($field),* })?
                        => To::$variant $(($($part.convert()),*))? $({ $($field: $field.convert()),* })?,
                )*}
            }
        }
    };
    ($from:ty => $to:ty { $($field:ident),* $(; $($other:ident),*)? }) => {
        impl $crate::save::Convert<$to> for $from {
            fn convert(&self) -> $to {
                type To = $to;
                To { $($field: self.$field.convert(),)* $($($other: Default::default(),)*)? }
            }
        }
    };
}

/// Between a live type and its stored form. The fields after a `;` are not stored, but worked out again.
macro_rules! stored_as {
    (enum $live:ty => $stored:ty { $($variants:tt)* }) => {
        convert!(enum $live => $stored { $($variants)* });
        convert!(enum $stored => $live { $($variants)* });
    };
    ($live:ty => $stored:ty { $($field:ident),* $(; $($derived:ident),*)? }) => {
        convert!($live => $stored { $($field),* });
        convert!($stored => $live { $($field),* $(; $($derived),*)? });
    };
}

/// Each row is `[generics] From => To: |value| how;`.
macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty: |$value:ident| $how:expr;)*) => {$(
        impl<$($generics)*> Convert<$to> for $from {
            fn convert(&self) -> $to {
                let $value = self;
                $how
            }
        }
    )*};
    ($($same:ty),*) => { conversions! { $([] $same => $same: |value| value.clone();)* } };
}

// The public ones among these keep their serde form as part of the API.
conversions!(bool, u8, [u8; 4], u32, u64, usize, i64, f64, Name, Origin, ThingId, Vec2, Value, Kind);

conversions! {
    [A: Convert<B>, B] Option<A> => Option<B>: |value| value.as_ref().map(A::convert);
    [A: Convert<B>, B] Box<A> => Box<B>: |value| Box::new(A::convert(value));
    [A: Convert<B>, B] Vec<A> => Vec<B>: |items| items.iter().map(A::convert).collect();
    [A: Array<Item: Clone>] SmallVec<A> => Vec<A::Item>: |items| items.to_vec();
    [A: Array<Item: Clone>] Vec<A::Item> => SmallVec<A>: |items| items.iter().cloned().collect();
    [A: Clone] BTreeSet<A> => BTreeSet<A>: |items| items.clone();
    [A: Convert<C>, B: Convert<D>, C, D] (A, B) => (C, D): |pair| (pair.0.convert(), pair.1.convert());
    [K: Clone + Ord, A: Convert<B>, B] BTreeMap<K, A> => BTreeMap<K, B>:
        |map| map.iter().map(|(key, value)| (key.clone(), value.convert())).collect();
}
