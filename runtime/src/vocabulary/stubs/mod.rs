//! The vocabulary as annotations for lua-language-server.

use std::sync::LazyLock;

use super::{Class, Form, Signature};

/// The `---@meta` files that tell lua-language-server about the Lua API, each as its name and its text.
///
/// ```
/// let (name, text) = trapline::lua_stubs()[0];
/// assert_eq!(name, "trapline.lua");
/// assert!(text.contains("function Thing:damage("));
/// ```
pub fn lua_stubs() -> Vec<(&'static str, &'static str)> {
    static API: LazyLock<String> = LazyLock::new(|| {
        let classes = Class::VALUES.into_iter().map(|(of, meaning)| class(of, meaning));
        let globals = Class::Global.calls().map(|call| function("", call));
        classes.chain(globals).fold(include_str!("aliases.lua").into(), |text, part| text + &part)
    });
    vec![("trapline.lua", &API), ("scenarios.lua", include_str!("scenarios.lua"))]
}

fn class(class: Class, meaning: &str) -> String {
    let (exact, holder, prefix) = match class {
        Class::World => ("", "world".into(), "world.".into()),
        _ => ("(exact) ", format!("local {class:?}"), format!("{class:?}:")),
    };
    let mut text = format!("\n---{meaning}\n---@class {exact}{class:?}\n");
    for field in class.fields() {
        let settable = if field.takes.is_some() { " Can be set." } else { "" };
        text += &format!("---@field {} {} {}{settable}\n", field.name, field.lua_type, field.meaning);
    }
    text.extend(class.calls().next().map(|_| format!("{holder} = {{}}\n")));
    class.calls().fold(text, |text, call| text + &function(&prefix, call))
}

fn function(prefix: &str, call: &Signature) -> String {
    let mut parameters = positional(call);
    let options: Vec<_> = (call.lua_options().map(|key| format!("{}?: {}", key.name, lua_type(key.form))))
        .chain(call.places().then(|| "[string]: any".into()))
        .collect();
    if !options.is_empty() {
        let name = if parameters.is_empty() { "query" } else { "options" };
        parameters.push((name, "?", format!("{{ {} }}", options.join(", "))));
    }
    let mut text = format!("\n---{}\n", call.meaning);
    text.extend(parameters.iter().map(|(name, optional, of)| format!("---@param {name}{optional} {of}\n")));
    text.extend(call.returns.iter().map(|result| format!("---@return {result}\n")));
    if let [only] = call.arguments
        && let Form::Destination = only.about.form
    {
        text += "---@overload fun(self: Thing, to: Point|string, options?: table)\n";
    }
    let names: Vec<_> = parameters.iter().map(|(name, ..)| *name).collect();
    text + &format!("function {prefix}{}({}) end\n", call.name, names.join(", "))
}

/// What Lua gives in order: each one's name, a `?` if it may be left out, and its type.
pub(super) fn positional(call: &Signature) -> Vec<(&'static str, &'static str, String)> {
    let numbers = |names: [&'static str; 2]| names.map(|name| (name, "", "number".into())).to_vec();
    let arguments = call.arguments.iter().flat_map(|argument| match argument.about.form {
        Form::Coordinates(names) => numbers(names),
        Form::Destination => numbers(["x", "y"]),
        form => vec![(argument.about.name, if argument.optional { "?" } else { "" }, lua_type(form))],
    });
    arguments.collect()
}

fn lua_type(form: Form) -> String {
    match form {
        Form::Flag => "boolean",
        Form::Number | Form::Signed | Form::Degrees => "number",
        Form::Whole => "integer",
        Form::Amount => "Amount",
        Form::Duration => "Duration",
        Form::Span => "DurationRange",
        Form::Text
        | Form::Color
        | Form::Name
        | Form::Reference(_)
        | Form::Label(_)
        | Form::Function
        | Form::Word(_) => "string",
        Form::Point | Form::Spot => "Point",
        Form::Thing => "Thing",
        Form::Size => "number|number[]",
        Form::Modifier => "number|{ add?: number, mul?: number, set?: number }",
        Form::Table => "table<string, any>",
        Form::Names | Form::List(_) => "string|string[]",
        Form::Either(forms) => return forms.iter().copied().map(lua_type).collect::<Vec<_>>().join("|"),
        _ => "any",
    }
    .into()
}
