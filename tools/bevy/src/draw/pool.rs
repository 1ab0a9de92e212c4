use bevy::prelude::*;

/// The entities that draw one sort of item, and what each shows. They are used again on every frame,
/// and one is touched only if its item has changed.
pub(super) struct Pool<T> {
    slots: Vec<(Entity, T, Transform)>,
    used: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), used: 0 }
    }
}

impl<T: PartialEq> Pool<T> {
    pub fn show<B: Bundle>(
        &mut self,
        commands: &mut Commands,
        item: T,
        transform: Transform,
        bundle: impl FnOnce(&T) -> B,
    ) {
        match self.slots.get_mut(self.used) {
            Some((entity, shown, place)) if commands.get_spawned_entity(*entity).is_ok() => {
                if *shown != item {
                    commands.entity(*entity).try_insert((bundle(&item), transform));
                } else if *place != transform {
                    commands.entity(*entity).try_insert(transform);
                }
                (*shown, *place) = (item, transform);
            }
            // The app has despawned it, as one that clears its world between states does.
            Some(slot) => *slot = (commands.spawn((bundle(&item), transform)).id(), item, transform),
            None => self.slots.push((commands.spawn((bundle(&item), transform)).id(), item, transform)),
        }
        self.used += 1;
    }

    /// Despawns those that this frame had no use for.
    pub fn finish(&mut self, commands: &mut Commands) {
        for (entity, ..) in self.slots.drain(std::mem::take(&mut self.used)..) {
            commands.entity(entity).try_despawn();
        }
    }
}
