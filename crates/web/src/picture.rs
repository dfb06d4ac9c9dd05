//! A padlock in flat colours, whose equal blocks ECB gives away.

/// A row is a whole number of blocks for every usual block size, so that rows line up.
pub const WIDTH: usize = 320;
pub const HEIGHT: usize = 240;

/// Red, green and blue for each pixel, row by row.
pub fn padlock() -> Vec<u8> {
    (0..HEIGHT as i32).flat_map(|y| (0..WIDTH as i32).flat_map(move |x| colour(x - WIDTH as i32 / 2, y))).collect()
}

/// `x` is counted from the middle.
fn colour(x: i32, y: i32) -> [u8; 3] {
    const PAPER: [u8; 3] = [255, 255, 255];
    const BRASS: [u8; 3] = [230, 170, 40];
    const STEEL: [u8; 3] = [90, 100, 115];
    const BLACK: [u8; 3] = [20, 24, 29];
    let is_keyhole = x.pow(2) + (y - 152).pow(2) < 20_i32.pow(2) || (x.abs() < 10 && (152..202).contains(&y));
    let is_body = x.abs() < 88 && (110..224).contains(&y);
    let is_shackle = y < 110 && (34_i32.pow(2)..70_i32.pow(2)).contains(&(x.pow(2) + (y.min(80) - 80).pow(2)));
    [(is_keyhole, BLACK), (is_body, BRASS), (is_shackle, STEEL)]
        .into_iter()
        .find_map(|(is_inside, colour)| is_inside.then_some(colour))
        .unwrap_or(PAPER)
}
