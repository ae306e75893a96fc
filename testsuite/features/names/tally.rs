// One Rust function inlined into another.
mod counting {
    pub struct Tally(pub u64);

    impl Tally {
        #[inline(always)]
        pub fn bump(&mut self, step: u64) {
            self.0 = self.0.rotate_left(3) ^ step;
        }
    }

    #[inline(never)]
    pub fn run(count: u64) -> u64 {
        let mut tally = Tally(1);
        for step in 0..count {
            tally.bump(step);
        }
        tally.0
    }
}

fn main() {
    println!("{}", counting::run(std::env::args().count() as u64 * 1000));
}
