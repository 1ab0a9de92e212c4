use std::rc::Rc;

use crate::base::ThingId;
use crate::save::current::{Cell, Guard, Object, Owner, Place, Root, States, Step, Table};
use crate::script::sandbox::Sandbox;
use crate::script::state::Import;
use crate::script::{Host, Vm};
use crate::sim;

fn table(entries: Vec<(Cell, Cell)>, metatable: Cell) -> Object {
    Object::Table(Table { entries, metatable, border: u32::MAX, guard: Guard::Kept(Some(7)), rank: 0 })
}

fn imported(states: &States) -> Rc<Sandbox> {
    let sandbox = Vm::new(&Host::default()).sandbox;
    sandbox.stack().scoped(|| _ = Import::new(&sandbox, states, None, &|_| None));
    sandbox
}

#[test]
fn what_a_damaged_save_makes_no_sense_of_is_left_out() {
    let nowhere = Place { version: 3, file: "scripts/gone.lua".into(), steps: vec![Step::Metatable] };
    let entries = vec![
        (Cell::Float(f64::NAN), Cell::Int(1)),
        (Cell::Nil, Cell::Int(1)),
        (Cell::Int(1), Cell::Object(9)),
        (Cell::Int(2), Cell::Bool(true)),
        (Cell::Int(3), Cell::Object(1)),
    ];
    let root = |owner, state| Root { owner, state, used: 0 };
    let sandbox = imported(&States {
        roots: vec![root(Owner::World, Cell::Int(4)), root(Owner::Thing(ThingId::new(1)), Cell::Object(0))],
        objects: vec![
            table(entries, Cell::Int(1)),
            Object::Function(nowhere.clone()),
            Object::Pairs(Cell::Nil, Cell::Object(2)),
        ],
        variables: vec![(nowhere, Cell::Int(1))],
        ..States::default()
    });
    assert_eq!(sandbox.inspect_state(sim::Owner::World).to_string(), "{}");
    assert_eq!(sandbox.inspect_state(sim::Owner::Thing(ThingId::new(1))).to_string(), "{ [2] = true }");
}

#[test]
fn a_chain_of_any_depth_and_a_cycle_can_be_inspected() {
    for length in [1, 10_000] {
        let link =
            |at: u32| table(vec![(Cell::Text(b"next".into()), Cell::Object((at + 1) % length))], Cell::Nil);
        let roots = vec![Root { owner: Owner::World, state: Cell::Object(0), used: 0 }];
        let sandbox =
            imported(&States { roots, objects: (0..length).map(link).collect(), ..States::default() });
        assert!(sandbox.inspect_state(sim::Owner::World).to_string().contains("next = \"...\""));
    }
}
