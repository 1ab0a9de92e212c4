//! Loading packs, against the same keys written in place.

use std::fmt::Write;

use anyhow::{Result, ensure};
use trapline::{Files, Project};

use crate::measure::{cpu_ms, in_turn, print_ratio};

const PATCHES: usize = 100;

pub fn against_in_place() -> Result<()> {
    let ([packed, in_place], [tenfold, _]) = (projects(100), projects(1000));
    let keys = |files: &Files| {
        let keys = Project::load(files.clone())?.explain("trap.t99_99")?;
        anyhow::Ok(Vec::from_iter(keys.into_iter().map(|key| (key.key, key.value))))
    };
    ensure!(keys(&packed)? == keys(&in_place)?, "the two projects differ");

    let rounds = in_turn(|| load(&packed), || load(&in_place))?;
    print_ratio(
        "Loading 100 packs of 100 patches, against the same keys in place",
        &rounds,
        "ms",
        [3.0, 2.0],
    );
    let rounds = in_turn(|| load(&tenfold), || load(&packed))?;
    print_ratio("Loading 1000 such packs, against 100", &rounds, "ms", [13.0, 10.0]);
    Ok(())
}

fn load(files: &Files) -> Result<f64> {
    cpu_ms(|| Ok(Project::load(files.clone()).map(drop)?))
}

/// With packs, and with what they come to. Each pack needs the one before, and each patch changes a trap of its
/// own, with every operator: so none can be left out of the project in place.
fn projects(packs: usize) -> [Files; 2] {
    let [mut packed, mut in_place] = [Files::new(), Files::new()];
    for pack in 0..packs {
        let [mut before, mut patches, mut after] = [const { String::new() }; 3];
        for trap in 0..PATCHES {
            let name = format!("trap.t{pack}_{trap}");
            _ = writeln!(before, "[{name}]\ncharges = 3\ncooldown = '2s'\nignores = ['trap', 'pickup']");
            _ = writeln!(before, "effects = [{{ damage = 1 }}]\nparams = {{ depth = {trap} }}");
            _ = writeln!(
                patches,
                "[patch.{name}]\nhidden = true\ncooldown = {{ times = 0.5 }}\nignores = {{ remove = ['trap'] }}"
            );
            _ = writeln!(
                patches,
                "effects = {{ append = [{{ heal = 2 }}] }}\nparams = {{ depth = {{ plus = 3 }} }}"
            );
            _ = writeln!(
                after,
                "[{name}]\ncharges = 3\nhidden = true\ncooldown = '1s'\nignores = ['pickup']"
            );
            _ = writeln!(
                after,
                "effects = [{{ damage = 1 }}, {{ heal = 2 }}]\nparams = {{ depth = {} }}",
                trap + 3
            );
        }
        packed.insert(&format!("content/{pack}.toml"), before);
        packed.insert(&format!("packs/p{pack}/content/patches.toml"), patches);
        if let Some(earlier) = pack.checked_sub(1) {
            packed.insert(&format!("packs/p{pack}/pack.toml"), format!("needs = ['p{earlier}']"));
        }
        in_place.insert(&format!("content/{pack}.toml"), after);
    }
    [packed, in_place]
}
