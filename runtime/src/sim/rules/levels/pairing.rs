//! Which placement of an edited level is which of the old one.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Name, Vec2};
use crate::content::LevelDef;
use crate::save::current::Placement;

/// How many tiles a placement may move by itself, and still be the same.
pub(super) const NEAR_TILES: f64 = 2.0;
/// Old placements of each name that propose shifts: at least so many, and all of them in a small level.
const PROPOSERS: usize = 16;
const PROPOSALS: usize = 1 << 16;
/// The proposed shifts whose fits are counted.
const SHIFTS_TRIED: usize = 8;

/// What each of a level's placements puts where.
pub(crate) fn spots(level: &LevelDef) -> impl Iterator<Item = Placement> {
    level.placements.iter().map(|own| Placement { name: own.def.name.clone(), at: own.at, id: own.tiled_id })
}

/// A point or a shift, without the rounding that arithmetic leaves.
pub(super) fn rounded(point: Vec2) -> [i64; 2] {
    // The fraction keeps round numbers off the boundaries.
    [point.y, point.x].map(|n| (n * 8192.0 + 0.37).floor() as i64)
}

/// For each new placement, the index of the old one that it is.
pub(super) fn pair(old: &[Placement], new: &[Placement], tile_size: f64) -> Vec<Option<usize>> {
    let mut names: BTreeMap<&Name, Namesakes> = BTreeMap::new();
    old.iter().enumerate().for_each(|(index, own)| names.entry(&own.name).or_default().old.push(index));
    new.iter().enumerate().for_each(|(index, own)| names.entry(&own.name).or_default().new.push(index));
    let mut groups: Vec<Namesakes> = names.into_values().collect();
    let mut pairing = Pairing { old, new, partners: vec![None; new.len()], taken: vec![false; old.len()] };

    groups.iter_mut().for_each(|group| pairing.by_id(group));
    let shift = pairing.common_shift(&groups);
    for group in &mut groups {
        pairing.by_shift(group, shift);
        pairing.by_shift(group, Vec2::ZERO);
        pairing.by_distance(group, shift, NEAR_TILES * tile_size);
    }
    pairing.partners
}

/// The placements of one name that have no partner yet.
#[derive(Default)]
struct Namesakes {
    old: Vec<usize>,
    new: Vec<usize>,
}

struct Pairing<'a> {
    old: &'a [Placement],
    new: &'a [Placement],
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairing<'_> {
    /// Pairs those that are still free, in the order given.
    fn join(&mut self, group: &mut Namesakes, pairs: Vec<(usize, usize)>) {
        for (old, new) in pairs {
            if !self.taken[old] && self.partners[new].is_none() {
                (self.taken[old], self.partners[new]) = (true, Some(old));
            }
        }
        group.old.retain(|&old| !self.taken[old]);
        group.new.retain(|&new| self.partners[new].is_none());
    }

    /// The pairs whose keys are equal, those that share one in their order.
    fn matches<K: std::hash::Hash + Eq>(
        &self,
        group: &Namesakes,
        old_key: impl Fn(&Placement) -> Option<K>,
        new_key: impl Fn(&Placement) -> Option<K>,
    ) -> Vec<(usize, usize)> {
        let mut known: FxHashMap<K, SmallVec<[usize; 1]>> = FxHashMap::default();
        for (key, old) in group.old.iter().rev().filter_map(|&old| Some((old_key(&self.old[old])?, old))) {
            known.entry(key).or_default().push(old);
        }
        let partner = |&new: &usize| Some((known.get_mut(&new_key(&self.new[new])?)?.pop()?, new));
        group.new.iter().filter_map(partner).collect()
    }

    fn fits(&self, group: &Namesakes, shift: Vec2) -> Vec<(usize, usize)> {
        self.matches(group, |old| Some(rounded(old.at + shift)), |new| Some(rounded(new.at)))
    }

    fn by_id(&mut self, group: &mut Namesakes) {
        self.join(group, self.matches(group, |old| old.id, |new| new.id));
        // Tiled never gives an id twice, so those left over were deleted or are new; unless the map has
        // only now come from Tiled, or no longer does.
        let has_ids = |all: &[Placement]| all.iter().any(|own| own.id.is_some());
        if !group.old.is_empty() && !group.new.is_empty() && has_ids(self.old) && has_ids(self.new) {
            group.old.retain(|&old| self.old[old].id.is_none());
            group.new.retain(|&new| self.new[new].id.is_none());
        }
    }

    fn by_shift(&mut self, group: &mut Namesakes, shift: Vec2) {
        self.join(group, self.fits(group, shift));
    }

    /// The shift that more than half of the level shares, or none.
    fn common_shift(&self, groups: &[Namesakes]) -> Vec2 {
        let known =
            self.partners.iter().zip(self.new).filter_map(|(old, new)| Some(new.at - self.old[(*old)?].at));
        let known: Vec<Vec2> = known.collect();
        let support = |shift: Vec2| {
            let by_id = known.iter().filter(|&&own| rounded(own) == rounded(shift)).count();
            by_id + groups.iter().map(|group| self.fits(group, shift).len()).sum::<usize>()
        };
        let most =
            known.len() + groups.iter().map(|group| group.old.len().min(group.new.len())).sum::<usize>();
        let mut best = (support(Vec2::ZERO), Vec2::ZERO);
        if best.0 < most {
            // If nothing was added or deleted and all has shifted, the first goes to the first.
            let first = self.new[0].at - self.old[0].at;
            if most == self.old.len().max(self.new.len()) && support(first) == most {
                return first;
            }
            for shift in self.likely_shifts(groups, &known) {
                best = Some((support(shift), shift)).filter(|own| own.0 > best.0).unwrap_or(best);
            }
        }
        if 2 * best.0 > most { best.1 } else { Vec2::ZERO }
    }

    /// A few old placements of each name vote for the way to each new one. The likeliest come first, and of
    /// those the shortest.
    fn likely_shifts(&self, groups: &[Namesakes], known: &[Vec2]) -> Vec<Vec2> {
        let mut votes: FxHashMap<[i64; 2], (usize, Vec2)> = FxHashMap::default();
        let mut vote = |shift: Vec2, weight| votes.entry(rounded(shift)).or_insert((0, shift)).0 += weight;
        known.iter().for_each(|&shift| vote(shift, 1));
        for group in groups {
            // The first and the last are among them, which tells a regular pattern's shifts apart.
            let mut old: Vec<Vec2> = group.old.iter().map(|&old| self.old[old].at).collect();
            old.sort_by_key(|&at| rounded(at));
            let count = PROPOSERS.max(PROPOSALS / self.new.len().max(1)).min(old.len());
            for from in (0..count).map(|nth| old[nth * (old.len() - 1) / (count - 1).max(1)]) {
                group.new.iter().for_each(|&new| vote(self.new[new].at - from, old.len() / count));
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        let rank = |&(key, (count, shift)): &([i64; 2], (usize, Vec2))| {
            (std::cmp::Reverse(count), shift.length().to_bits(), key)
        };
        if votes.len() > SHIFTS_TRIED {
            votes.select_nth_unstable_by_key(SHIFTS_TRIED, rank);
            votes.truncate(SHIFTS_TRIED);
        }
        votes.sort_unstable_by_key(rank);
        votes.into_iter().map(|(_, (_, shift))| shift).collect()
    }

    /// Nearest first, from where the old one stood or from where the shift would have taken it.
    fn by_distance(&mut self, group: &mut Namesakes, shift: Vec2, within: f64) {
        // Those on one spot are looked at as one.
        let piles = |indexes: &[usize], all: &[Placement]| {
            let mut piles: BTreeMap<[i64; 2], VecDeque<usize>> = BTreeMap::new();
            indexes
                .iter()
                .for_each(|&index| piles.entry(rounded(all[index].at)).or_default().push_back(index));
            Vec::from_iter(piles.into_values())
        };
        let (mut old, mut new) = (piles(&group.old, self.old), piles(&group.new, self.new));
        let within = within + 1e-6;
        let cell = |at: Vec2| [at.x, at.y].map(|n| (n / within).floor() as i64);
        let mut cells: FxHashMap<[i64; 2], Vec<(usize, Vec2)>> = FxHashMap::default();
        for (pile, at) in old.iter().map(|pile| self.old[pile[0]].at).enumerate() {
            for at in [at].into_iter().chain((shift != Vec2::ZERO).then_some(at + shift)) {
                cells.entry(cell(at)).or_default().push((pile, at));
            }
        }
        let mut near = Vec::new();
        for (pile, to) in new.iter().map(|pile| self.new[pile[0]].at).enumerate() {
            let [column, row] = cell(to);
            let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| [column + x, row + y]));
            for &(other, from) in around.filter_map(|cell| cells.get(&cell)).flatten() {
                let distance = (to - from).length();
                near.extend((distance <= within).then(|| (rounded(Vec2::splat(distance)), other, pile)));
            }
        }
        near.sort_unstable();
        let mut pairs = Vec::new();
        for (_, from, to) in near {
            let count = old[from].len().min(new[to].len());
            pairs.extend(old[from].drain(..count).zip(new[to].drain(..count)));
        }
        self.join(group, pairs);
    }
}
