//! Settings as the fields of a struct.

use std::{ops::RangeInclusive, str::FromStr};

use super::{ParamSpec, Params, params::Values};

/// A struct of settings. [`settings!`](crate::settings) implements this.
pub trait Settings: Sized + 'static {
    /// The name, help, default and allowed values of each field.
    fn specs() -> Vec<ParamSpec>;

    /// The chosen values, with defaults for the rest.
    fn from_params(params: &Params) -> Self;
}

/// Two groups of settings as one, so that components can share a group.
impl<A: Settings, B: Settings> Settings for (A, B) {
    fn specs() -> Vec<ParamSpec> {
        [A::specs(), B::specs()].concat()
    }

    fn from_params(params: &Params) -> Self {
        (A::from_params(params), B::from_params(params))
    }
}

/// The type of one setting: a number, `bool`, or an enum made by [`choice!`](crate::choice).
pub trait Setting: FromStr {
    /// Describes a setting whose default is `self`. Only numbers have a range.
    fn spec(
        self,
        name: &'static str,
        help: &'static str,
        range: Option<RangeInclusive<Self>>,
    ) -> ParamSpec;
}

macro_rules! numbers {
    ($variant:ident: $($number:ty),*) => {$(
        impl Setting for $number {
            fn spec(
                self,
                name: &'static str,
                about: &'static str,
                range: Option<RangeInclusive<Self>>,
            ) -> ParamSpec {
                let (least, most) = range.unwrap_or(Self::MIN..=Self::MAX).into_inner();
                let values = Values::$variant { default: self as _, least: least as _, most: most as _ };
                ParamSpec { name, about, values }
            }
        }
    )*};
}

numbers!(Integer: u8, u16, u32, u64, usize, i32, i64);
numbers!(Real: f64);

impl Setting for bool {
    fn spec(
        self,
        name: &'static str,
        about: &'static str,
        _: Option<RangeInclusive<Self>>,
    ) -> ParamSpec {
        ParamSpec { name, about, values: Values::Switch(self) }
    }
}

/// Declares a struct of [`Settings`](crate::catalog::Settings).
///
/// Each field has a line of help, a type, a default and, if it is a number, perhaps a range. Its
/// name is the one that `params` and `--param` take.
///
/// ```
/// use puzzlebench::catalog::{Params, Settings};
///
/// puzzlebench::settings! {
///     struct Annealing {
///         /// the share of the temperature that is left after a step
///         cooling: f64 = 0.99, within 0.5..=1.0;
///         /// start again when stuck
///         restart: bool = true;
///     }
/// }
///
/// let mut params = Params::default();
/// assert!(params.set(&Annealing::specs()[0], "2").is_err());
/// params.set(&Annealing::specs()[0], "0.9").unwrap();
/// assert_eq!(Annealing::from_params(&params), Annealing { cooling: 0.9, restart: true });
/// ```
#[macro_export]
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {$(
            $(#[doc = $help:literal])+
            $field_visibility:vis $field:ident: $type:ty = $default:expr $(, within $range:expr)?;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq)]
        $visibility struct $name {$(
            $(#[doc = $help])+
            $field_visibility $field: $type,
        )*}

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl $crate::catalog::Settings for $name {
            fn specs() -> ::std::vec::Vec<$crate::catalog::ParamSpec> {
                ::std::vec![$(<$type as $crate::catalog::Setting>::spec(
                    $default,
                    stringify!($field),
                    concat!($($help),+).trim(),
                    None$(.or(Some($range)))?,
                )),*]
            }

            fn from_params(_params: &$crate::catalog::Params) -> Self {
                Self { $($field: _params.chosen(stringify!($field)).unwrap_or($default)),* }
            }
        }
    };
}

/// Declares an enum that can be the type of a setting, with the word for each of its values.
///
/// ```
/// puzzlebench::choice! {
///     enum Schedule {
///         Linear = "linear",
///         Geometric = "geometric",
///     }
/// }
///
/// assert_eq!("geometric".parse(), Ok(Schedule::Geometric));
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$value_attribute:meta])* $value:ident = $word:literal),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        $visibility enum $name {
            $($(#[$value_attribute])* $value),+
        }

        impl ::core::str::FromStr for $name {
            type Err = ::std::string::String;

            fn from_str(word: &str) -> ::core::result::Result<Self, Self::Err> {
                match word {
                    $($word => Ok(Self::$value),)+
                    _ => Err(format!("`{word}` is not one of {}", [$($word),+].join(", "))),
                }
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                out.write_str([$($word),+][*self as usize])
            }
        }

        impl $crate::catalog::Setting for $name {
            fn spec(
                self,
                name: &'static str,
                help: &'static str,
                _: ::core::option::Option<::core::ops::RangeInclusive<Self>>,
            ) -> $crate::catalog::ParamSpec {
                $crate::catalog::ParamSpec::choice(name, &[$($word),+], self as usize, help)
            }
        }
    };
}
