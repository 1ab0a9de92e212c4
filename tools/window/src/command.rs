//! Everything that a key or a button can ask for. One table gives the keys, the tooltips and the help.

use eframe::egui::{Event, InputState, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Use,
    Rearm,
    Restart,
    ZoomIn,
    ZoomOut,
    Follow,
    Mute,
    Quit,
    Pause,
    StepBack,
    StepOn,
    SecondBack,
    SecondOn,
    ToStart,
    ToEnd,
    PlayFromHere,
    Slower,
    Faster,
    RedoOnSave,
    Mark,
    Palette,
    Inspector,
    Log,
    Outlines,
    Wires,
    Profile,
    Delete,
    Cancel,
    Help,
    Reload,
    SaveToLevel,
    SaveWorld,
    LoadWorld,
    SaveRecording,
    SaveAsTest,
}

pub struct Binding {
    pub command: Command,
    /// As the help and the manual write it.
    pub keys: &'static str,
    pub meaning: &'static str,
    with_control: bool,
    any_of: &'static [Key],
}

const fn plain(
    command: Command,
    any_of: &'static [Key],
    keys: &'static str,
    meaning: &'static str,
) -> Binding {
    Binding { command, keys, meaning, with_control: false, any_of }
}

const fn control(
    command: Command,
    any_of: &'static [Key],
    keys: &'static str,
    meaning: &'static str,
) -> Binding {
    Binding { with_control: true, ..plain(command, any_of, keys, meaning) }
}

pub const PLAY: &[Binding] = &[
    plain(Command::Use, &[Key::E], "E", "Use or harvest"),
    plain(Command::Rearm, &[Key::R], "R", "Rearm every trap"),
    control(Command::Restart, &[Key::R], "Ctrl+R", "Restart"),
    plain(Command::ZoomIn, &[Key::Plus, Key::Equals], "+", "Zoom in"),
    plain(Command::ZoomOut, &[Key::Minus], "-", "Zoom out"),
    plain(Command::Follow, &[Key::F], "F", "Follow the player again"),
    plain(Command::Mute, &[Key::V], "V", "Sound off or on"),
    plain(Command::Help, &[Key::F1, Key::H, Key::Questionmark], "H", "Help"),
    control(Command::Quit, &[Key::Q], "Ctrl+Q", "Quit"),
];

pub const TIME: &[Binding] = &[
    plain(Command::Pause, &[Key::Space, Key::P], "Space", "Pause or play, as P does"),
    plain(Command::StepBack, &[Key::Comma], ",", "One tick back"),
    plain(Command::StepOn, &[Key::Period], ".", "One tick on"),
    plain(Command::SecondBack, &[Key::PageUp], "Page Up", "One second back"),
    plain(Command::SecondOn, &[Key::PageDown], "Page Down", "One second on"),
    plain(Command::ToStart, &[Key::Home], "Home", "To the start"),
    plain(Command::ToEnd, &[Key::End], "End", "To the present"),
    plain(Command::PlayFromHere, &[Key::Enter], "Enter", "Play on from here"),
    plain(Command::Slower, &[Key::OpenBracket], "[", "Slower"),
    plain(Command::Faster, &[Key::CloseBracket], "]", "Faster"),
    plain(Command::RedoOnSave, &[Key::T], "T", "Redo on save"),
    plain(Command::Mark, &[Key::M], "M", "Mark where a redo starts"),
];

pub const WORKBENCH: &[Binding] = &[
    plain(Command::Palette, &[Key::B], "B", "Palette"),
    plain(Command::Inspector, &[Key::I], "I", "Inspector"),
    plain(Command::Log, &[Key::L], "L", "Event log"),
    plain(Command::Outlines, &[Key::O], "O", "Bodies, zones and areas"),
    plain(Command::Wires, &[Key::G], "G", "Signal wires"),
    plain(Command::Profile, &[Key::C], "C", "What scripts cost"),
    plain(Command::Delete, &[Key::Delete, Key::Backspace], "Delete", "Delete the chosen thing"),
    plain(Command::Cancel, &[Key::Escape], "Esc", "Stop placing, or let go"),
];

pub const FILES: &[Binding] = &[
    control(Command::SaveToLevel, &[Key::S], "Ctrl+S", "Save to level"),
    plain(Command::SaveWorld, &[Key::F5], "F5", "Save the world"),
    plain(Command::LoadWorld, &[Key::F9], "F9", "Load the newest save"),
    plain(Command::SaveRecording, &[Key::F6], "F6", "Save the recording"),
    plain(Command::SaveAsTest, &[Key::F7], "F7", "Save as test"),
    plain(Command::Reload, &[Key::F8], "F8", "Reload the files"),
];

pub fn bindings() -> impl Iterator<Item = &'static Binding> {
    [PLAY, TIME, WORKBENCH, FILES].into_iter().flatten()
}

impl Command {
    pub fn binding(self) -> &'static Binding {
        bindings().find(|binding| binding.command == self).expect("every command has a key")
    }

    pub fn tooltip(self) -> String {
        format!("{} ({})", self.binding().meaning, self.binding().keys)
    }

    fn repeats(self) -> bool {
        use Command::*;
        matches!(self, StepBack | StepOn | SecondBack | SecondOn | ZoomIn | ZoomOut)
    }
}

/// The commands whose keys went down in this frame.
pub fn pressed(input: &InputState) -> Vec<Command> {
    let command = |event: &Event| {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
        let fits =
            |binding: &&Binding| binding.any_of.contains(key) && binding.with_control == modifiers.command;
        let command = bindings().find(fits)?.command;
        (!modifiers.alt && (!repeat || command.repeats())).then_some(command)
    };
    input.events.iter().filter_map(command).collect()
}
