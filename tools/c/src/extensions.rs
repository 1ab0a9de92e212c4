//! A host's own Lua functions and verbs.

use std::ffi::c_void;

use trapline::{Extensions, Game, Value};

use crate::error::{Error, Result};
use crate::handles::{self, TraplineGame};
use crate::json;
use crate::text::{TraplineText, terminated};

/// A Lua function or a verb for `effects` of your own.
#[repr(C)]
pub struct TraplineExtension {
    pub name: TraplineText,
    pub is_verb: bool,
    /// `game` is a handle for this call alone, to read and act on. `arguments` is JSON: a function's list of them,
    /// or for a verb `{ "arguments": the line, "source": id, "target": id }`.
    ///
    /// Return true, with a function's result in `reply` as JSON if it has one; or false, with a message for the
    /// designer. `reply` must outlast the return.
    pub call: Option<
        extern "C" fn(
            user: *mut c_void,
            game: TraplineGame,
            arguments: TraplineText,
            reply: *mut TraplineText,
        ) -> bool,
    >,
    pub user: *mut c_void,
}

pub fn gather(added: &[TraplineExtension]) -> Result<Extensions> {
    added.iter().try_fold(Extensions::new(), |all, extension| {
        let (name, call) = (extension.name.read("name")?, extension.call.ok_or_else(|| Error::null("call"))?);
        // It is called on the thread of whichever game calls it, and what it points to is the host's affair.
        let user = extension.user.expose_provenance();
        let run = move |game: &mut Game, arguments: Value| {
            let (arguments, mut reply) = (terminated(&arguments.to_json()), TraplineText::NULL);
            let user = std::ptr::with_exposed_provenance_mut(user);
            let went_well =
                handles::lend(game, |game| call(user, game, TraplineText::of(&arguments), &mut reply));
            match (went_well, reply.optional("reply").map_err(|Error(_, message)| message)?) {
                (false, message) => Err(message.unwrap_or("the host game refused this").to_owned()),
                (true, reply) => serde_json::from_str(reply.unwrap_or("null"))
                    .map(|reply| json::read(&reply))
                    .map_err(|error| format!("the host game's reply is not JSON: {error}")),
            }
        };
        Ok(if extension.is_verb {
            all.verb(name, move |game, call| {
                let parts = [call.arguments.clone(), call.source.into(), call.target.into()];
                run(game, Value::table(["arguments", "source", "target"].into_iter().zip(parts))).map(drop)
            })
        } else {
            all.function(name, move |game, arguments| run(game, Value::list(arguments.iter().cloned())))
        })
    })
}
