use trapline::{ThingId, Vec2};

use crate::session::edits::Change;
use crate::session::level_file::{Ground, rewrite};

type Spot = Option<[f64; 2]>;

fn rewritten(text: &str, changes: &[(&str, Spot, Spot)]) -> String {
    let change = |&(name, from, to): &(&str, Spot, Spot)| Change {
        thing: ThingId::new(1),
        name: name.into(),
        from: from.map(Vec2::from),
        to: to.map(Vec2::from),
        paints: false,
    };
    rewrite(text, "a", &ground(), &changes.iter().map(change).collect::<Vec<_>>()).unwrap()
}

fn ground() -> Ground {
    Ground { tile_size: 1.0, kinds: vec!["lava".into()] }
}

#[test]
fn a_bare_name_in_the_legend_may_be_a_kind_of_tile() {
    let paint = |name: &str, x| Change {
        thing: ThingId::new(0),
        name: name.into(),
        from: None,
        to: Some(Vec2::new(x, 0.5)),
        paints: true,
    };
    let level = |map| format!("[level.a]\nmap = \"{map}\"\nlegend = {{ L = \"lava\" }}\n");
    let after = rewrite(&level("L."), "a", &ground(), &[paint("wall", 0.5), paint("lava", 1.5)]);
    assert_eq!(after.unwrap(), level("#L"));
}

#[test]
fn a_list_keeps_every_comment() {
    let before = r#"[level.a]
place = [ # the list
    # north
    { thing = "x", at = [1, 1] }, # first
    { thing = "x", at = [2.0, 1], sends = "s" }, # second
    { thing = "y", at = [3, 1] } # third
] # end
"#;
    let after = r#"[level.a]
place = [ # the list
    # north
    # first
    { thing = "x", at = [2.5, 4], sends = "s" }, # second
    { thing = "y", at = [3, 1] }, # third
    { thing = "z", at = [0, -1.25] },
] # end
"#;
    let changes = [
        ("x", Some([1.0, 1.0]), None),
        ("x", Some([2.0, 1.0]), Some([2.5, 4.0])),
        ("z", None, Some([0.0, -1.25])),
    ];
    assert_eq!(rewritten(before, &changes), after);
}

#[test]
fn tables_of_place_keep_their_form_and_comments() {
    let before = "[level.a]\n\n# one\n[[level.a.place]]\nthing = \"x\"\nat = [1, 1] # here\n\n# two\n[[level.a.place]]\nthing = \"y\"\nat = [2, 2]\n";
    let after = rewritten(
        before,
        &[
            ("x", Some([1.0, 1.0]), Some([5.0, 5.0])),
            ("y", Some([2.0, 2.0]), None),
            ("z", None, Some([3.0, 3.0])),
        ],
    );
    for part in [
        "# one\n[[level.a.place]]",
        "at = [5, 5] # here",
        "# two",
        "[[level.a.place]]\nthing = \"z\"\nat = [3, 3]",
    ] {
        assert!(after.contains(part), "{part} in {after}");
    }
    assert!(!after.contains("\"y\""));
}

#[test]
fn a_lone_entry_and_a_list_on_one_line_are_opened_out() {
    let after =
        "[level.a]\nplace = [\n  { thing = \"x\", at = [1, 1] },\n  { thing = \"x\", at = [2, 2] },\n] # c\n";
    for place in ["[{ thing = \"x\", at = [1, 1] }]", "{ thing = \"x\", at = [1, 1] }"] {
        assert_eq!(
            rewritten(&format!("[level.a]\nplace = {place} # c\n"), &[("x", None, Some([2.0, 2.0]))]),
            after
        );
    }
}

#[test]
fn a_file_from_windows_with_an_indented_map_keeps_its_form() {
    let file = |map: &str| {
        format!("\u{feff}# é\n[level.a]\nmap = \"\"\"\n\n  ####\n  {map}\n  \"\"\"\nlegend.\"ö\" = \"x\"\n")
            .replace('\n', "\r\n")
    };
    assert_eq!(rewritten(&file("#ö #"), &[("x", Some([1.5, 1.5]), Some([2.5, 1.5]))]), file("#.ö#"));
}

#[test]
fn a_character_that_leaves_the_grid_takes_its_keys_and_leaves_its_tile() {
    let file = |map: &str| {
        format!(
            "[level.a]\nmap = \"{map}\"\nlegend = {{ d = {{ thing = \"x\", tile = \"wall\", facing = \"down\" }} }}\n"
        )
    };
    assert_eq!(rewritten(&file("d#."), &[("x", Some([0.5, 0.5]), Some([1.5, 0.5]))]), file("#d."));
    let place = "place = [\n  { thing = \"x\", at = [2.5, 0.5], facing = \"down\" },\n]\n";
    assert_eq!(rewritten(&file("d#."), &[("x", Some([0.5, 0.5]), Some([2.5, 0.5]))]), file("##.") + place);
}

#[test]
fn a_thing_that_leaves_a_kind_of_tile_leaves_that_behind() {
    let text = "[level.a]\nmap = \"d.\"\nlegend = { d = { thing = \"x\", tile = \"lava\" } }\n";
    let after = "[level.a]\nmap = \"l.\"\nlegend = { d = { thing = \"x\", tile = \"lava\" }, l = { tile = \"lava\" } }\n";
    assert_eq!(rewritten(text, &[("x", Some([0.5, 0.5]), None)]), after);
}
