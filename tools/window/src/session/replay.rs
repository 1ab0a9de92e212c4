//! Opening a recording, such as a tester's, at the death that it tells of.

use std::path::Path;

use trapline::{EventKind, Fidelity, Files, Project, Recording};

use super::Session;
use super::clock::Pace;
use super::run::Run;
use super::stage::Stage;
use super::trouble::{Refusal, Report};

impl Session {
    /// It plays with the content stored in it. `files` are today's, which the first save or `F8` brings in.
    pub(super) fn open_replay(&mut self, path: &Path, files: Files) -> Result<(), Refusal> {
        let unreadable = |error| match error {
            trapline::Error::Io { .. } => Refusal::from(error),
            _ => Refusal::Other(format!("cannot read `{}`: {error}", path.display())),
        };
        let recording = Recording::open(path).map_err(unreadable)?;
        let today = self.folder.is_some().then(|| Project::load(files));
        let mut timeline = match &today {
            Some(Ok(project)) => recording.replay_with(project),
            _ => recording.replay(),
        }
        .map_err(unreadable)?;

        let (mut death, mut faults) = (None, Vec::new());
        while timeline.game().tick() < recording.last_tick() {
            let (player, before) = (timeline.game().player(), timeline.game().tick());
            timeline.step();
            for event in timeline.drain_events() {
                match event.kind {
                    EventKind::Died { target, .. } if Some(target) == player => {
                        death = Some((event.tick, target))
                    }
                    EventKind::ScriptError { .. } | EventKind::Warning { .. } => faults.push(event),
                    _ => {}
                }
            }
            // Under other rules it may meet a screen that the recording has no choice for.
            if timeline.game().tick() == before {
                break;
            }
        }
        let (fidelity, recorded) = (timeline.fidelity(), timeline.game().project().used_files());

        self.stage = Stage::Play(Run::replaying(timeline).into());
        self.adopt();
        self.started();
        self.redo_on_save = true;
        faults.iter().for_each(|event| self.trouble.hear(event));
        match death.filter(|(tick, _)| self.stage.span().contains(tick)) {
            Some((tick, player)) => {
                self.seek(tick);
                self.hero = Some(player);
                self.notices.lasting("Opened at the player's last death. Save an edit to redo it.");
            }
            None => {
                self.seek(0);
                self.clock.pace = Pace::Running;
            }
        }
        match today {
            Some(Ok(project)) => {
                self.is_behind = project.used_files() != recorded;
                self.project = Some(project);
            }
            Some(Err(problems)) => self.trouble.refuse(&problems.into()),
            None => {}
        }
        if self.is_behind {
            self.notices
                .lasting("The project has changed since this was recorded. F8 redoes it with today's files.");
        }
        if let Fidelity::DiffersAt(tick) = fidelity {
            let text = format!(
                "error: today's rules play this recording differently from tick {tick} on\n\
                 to see the run as it was, use the release that recorded it"
            );
            self.trouble.running.push(Report { is_in_pack: false, is_error: true, text });
            self.trouble.alarms += 1;
        }
        Ok(())
    }
}
