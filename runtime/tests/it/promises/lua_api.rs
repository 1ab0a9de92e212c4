/// The crate's own tests hold the stubs against the bindings.
#[test]
fn the_lua_api_is_kept() {
    let (mut lines, mut class) = (std::collections::BTreeSet::new(), "");
    for line in trapline::lua_stubs().iter().flat_map(|(_, text)| text.lines()) {
        if let Some(name) = line.strip_prefix("---@class ") {
            class = name.trim_start_matches("(exact) ").split([':', ' ']).next().unwrap();
        } else if let Some(field) = line.strip_prefix("---@field ") {
            let name = field.split(['?', ' ']).next().unwrap();
            lines.insert(format!("{class}.{name}"));
            lines.extend(field.contains("Can be set").then(|| format!("{class}.{name} can be set")));
        } else if let Some((name, rest)) =
            line.strip_prefix("function ").and_then(|rest| rest.split_once('('))
        {
            // A line for each, so that one more at the end breaks nothing.
            let parameters = rest.trim_end_matches(") end").split(", ").filter(|name| !name.is_empty());
            lines.insert(format!("{name}()"));
            lines.extend((1..).zip(parameters).map(|(at, parameter)| format!("{name}() {at}: {parameter}")));
        }
    }
    super::assert_kept("lua-api.txt", &lines);
}
