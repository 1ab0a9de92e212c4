use std::rc::Rc;

use super::run;
use crate::base::ThingId;
use crate::save::current::{self as stored, Cell, States};
use crate::script::sandbox::Sandbox;
use crate::sim::Owner;

const ONE: Owner = Owner::Thing(ThingId::new(1));

/// Runs `source` with the states `world` and `own`, and the handle `thing`.
fn with_states(sandbox: &Rc<Sandbox>, source: &str) -> Result<String, String> {
    let state = |owner| sandbox.state_if(true, owner).unwrap();
    let thing = sandbox.thing(ThingId::new(1)).unwrap();
    run(
        sandbox,
        source,
        &[("world".into(), state(Owner::World)), ("own".into(), state(ONE)), ("thing".into(), thing)],
    )
}

fn saved_and_loaded(sandbox: &Sandbox) -> Rc<Sandbox> {
    let (states, fresh) = (sandbox.export_states().unwrap(), Sandbox::new().unwrap());
    fresh.import_states(&states).unwrap();
    assert_eq!(fresh.export_states().unwrap(), states);
    fresh
}

#[test]
fn a_loaded_state_answers_as_the_saved_one_does() {
    let sandbox = Sandbox::new().unwrap();
    let fill = r#"local shared = {}
        world.a, own.b, own[thing], own.bytes, own.float, own.holes = shared, { shared }, thing, "\xff", 2.0, { 1, 2, 3, 4 }
        own.holes[2] = nil"#;
    with_states(&sandbox, fill).unwrap();
    let ask = r#"return { world.a == own.b[1], own[thing] == thing, own.bytes:byte(), own.float, #own.holes,
        (pcall(function() world.a.cycle = own end)) }"#;
    for sandbox in [saved_and_loaded(&sandbox), sandbox] {
        assert_eq!(with_states(&sandbox, ask).unwrap(), "{ true, true, 255, 2.0, 1, false }");
    }
}

#[test]
fn an_empty_state_is_saved_only_if_it_is_shared() {
    let sandbox = Sandbox::new().unwrap();
    with_states(&sandbox, "own.n = 1 own.n = nil").unwrap();
    assert_eq!(sandbox.export_states().unwrap(), States::default());
    with_states(&sandbox, "world.own = own").unwrap();
    assert_eq!(with_states(&saved_and_loaded(&sandbox), "return world.own == own").unwrap(), "true");
}

#[test]
fn the_limit_falls_on_the_same_write_after_loading() {
    let sandbox = Sandbox::new().unwrap();
    with_states(&sandbox, "local t = {} for i = 1, 49990 do t[i] = i end own.a, own.b, world.t = t, t, t")
        .unwrap();
    let grow = "for i = 1, 100 do if not pcall(table.insert, world.t, 0) then return i end end";
    for sandbox in [saved_and_loaded(&sandbox), sandbox] {
        assert_eq!(with_states(&sandbox, grow).unwrap(), "10");
    }
}

#[test]
fn a_chain_of_any_depth_loads_and_can_be_inspected() {
    let sandbox = Sandbox::new().unwrap();
    with_states(&sandbox, "for _ = 1, 10000 do own.head = { next = own.head } end").unwrap();
    assert!(saved_and_loaded(&sandbox).inspect_state(ONE).unwrap().to_string().contains("next = \"...\""));
}

#[test]
fn a_spoilt_state_is_left_out() {
    let sandbox = Sandbox::new().unwrap();
    let tables = vec![
        vec![(Cell::Int(1), Cell::Table(0))],
        vec![
            (Cell::Float(f64::NAN), Cell::Int(1)),
            (Cell::Int(1), Cell::Table(9)),
            (Cell::Int(2), Cell::Bool(true)),
        ],
    ];
    sandbox
        .import_states(&States {
            roots: vec![(stored::Owner::World, 0), (stored::Owner::Thing(ThingId::new(1)), 1)],
            tables,
        })
        .unwrap();
    assert_eq!(with_states(&sandbox, "return { world, own }").unwrap(), "{ {}, { [2] = true } }");
}

#[test]
fn a_thing_is_held_only_while_lua_can_reach_it() {
    let sandbox = Sandbox::new().unwrap();
    sandbox.thing(ThingId::new(2)).unwrap();
    with_states(&sandbox, "own.kept = thing").unwrap();
    assert_eq!(sandbox.handles.things_held(&sandbox.lua).unwrap(), [ThingId::new(1)]);
    sandbox.drop_state(ONE);
    assert_eq!(sandbox.handles.things_held(&sandbox.lua).unwrap(), []);
}
