//! Ends a program together with all that it has started.

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// The processes under the leader of a process group. They are killed when this is dropped.
pub(super) struct ProcessTree(pub(super) Pid);

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // A wrapper such as `timeout` moves to a group of its own. It can be found only while its parent lives.
        let members = members(self.0);
        // Killing fails only for what has exited already.
        let _ = kill_process_group(self.0, Signal::KILL);
        for member in members {
            let _ = kill_process(member, Signal::KILL);
        }
    }
}

struct Running {
    id: Pid,
    parent: Pid,
    group: Pid,
}

impl Running {
    /// Reads a line of `/proc/ID/stat`: `ID (NAME) STATE PARENT GROUP …`. The name may have any characters.
    fn parse(line: &str) -> Option<Self> {
        let pid = |word: &str| Pid::from_raw(word.parse::<u32>().ok()?.cast_signed());
        let mut after_state = line.rsplit_once(") ")?.1.split(' ').skip(1);
        let id = pid(line.split(' ').next()?)?;
        Some(Self { id, parent: pid(after_state.next()?)?, group: pid(after_state.next()?)? })
    }

    /// None, on a system without `/proc`.
    fn all() -> Vec<Self> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let lines = entries.filter_map(|entry| std::fs::read(entry.path().join("stat")).ok());
        lines.filter_map(|line| Self::parse(&String::from_utf8_lossy(&line))).collect()
    }
}

/// The processes of a group, and their descendants.
fn members(group: Pid) -> Vec<Pid> {
    let mut others = Running::all();
    let mut members = Vec::new();
    while let Some(index) = others.iter().position(|it| it.group == group || members.contains(&it.parent)) {
        members.push(others.swap_remove(index).id);
    }
    members
}
