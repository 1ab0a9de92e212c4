//! Keeps the tables of the manual equal to those of the code.

use std::{env, fs};

use super::signature::Field;
use super::stubs::positional;
use super::{Class, Hook, Signature};

/// Holds the table after each `<!-- marker -->` of a page against the one given for it.
pub(crate) fn assert_tables(page: &str, tables: impl IntoIterator<Item = (String, String)>) {
    let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut text = written.clone();
    for (marker, table) in tables {
        let marker = format!("<!-- {marker} -->\n");
        let start = text.find(&marker).unwrap_or_else(|| panic!("docs/{page} lacks {marker}")) + marker.len();
        let rows = text[start..].split_inclusive('\n').take_while(|line| line.starts_with('|'));
        text.replace_range(start..start + rows.map(str::len).sum::<usize>(), &table);
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &text).unwrap();
    } else {
        assert!(text == written, "docs/{page} is out of date; run this test with UPDATE_DOCS=1");
    }
}

pub(crate) fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let head = format!("| {} |\n|{}\n", head.join(" | "), "---|".repeat(N));
    rows.fold(head, |table, row| table + &format!("| {} |\n", row.join(" | ")))
}

pub(crate) fn options(names: impl Iterator<Item = &'static str>, call: &Signature) -> String {
    let keys = names.map(|name| format!("`{name}`"));
    keys.chain(call.places().then(|| "a placement's keys".into())).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_reference_lists_every_hook_and_member() {
    let hook = |hook: &Hook| {
        let parameters: String = hook.parameters().iter().map(|(name, _)| format!(", {name}")).collect();
        let owners: Vec<_> = hook.owners().iter().map(|owner| format!("{owner:?}").to_lowercase()).collect();
        [format!("`{}(self{parameters})`", hook.name()), owners.join(", "), hook.meaning().into()]
    };
    let field = |field: &Field| {
        [format!("`{}`", field.name), field.meaning.into(), field.takes.map_or("", |_| "yes").into()]
    };
    let call = |call: &Signature| {
        let names: Vec<_> = positional(call).into_iter().map(|(name, ..)| name).collect();
        let words = call.returns.iter().filter_map(|result| result.splitn(3, ' ').nth(2));
        [
            format!("`{}({})`", call.name, names.join(", ")),
            call.meaning.into(),
            options(call.lua_options().map(|key| key.name), call),
            words.collect::<Vec<_>>().join(" "),
        ]
    };
    let mut tables = vec![("hooks".into(), table(["Hook", "Of", "When"], Hook::ALL.iter().map(hook)))];
    for class in Class::VALUES.map(|(class, _)| class).into_iter().chain([Class::Global]) {
        let fields = table(["Field", "Meaning", "Can be set"], class.fields().iter().map(field));
        let calls = table(["Call", "Job", "Options", "Returns"], class.calls().map(call));
        tables.extend(class.fields().first().map(|_| (format!("fields: {class:?}"), fields)));
        tables.extend(class.calls().next().map(|_| (format!("calls: {class:?}"), calls)));
    }
    assert_tables("lua.md", tables);
}
