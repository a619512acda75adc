mod mistakes;
mod naming;
mod replays;
