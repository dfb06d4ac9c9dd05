//! The four word sizes of SEA.

use super::round::Operand;

pub(super) trait Word: Operand<Self, Key = Self> + Default + From<u8> + Into<u64> + Send + 'static {
    const BYTES: usize = size_of::<Self>();

    fn read(big_endian: &[u8]) -> Self;

    fn write(self, big_endian: &mut [u8]);
}

macro_rules! words {
    ($($word:ty),+) => {$(
        impl Word for $word {
            #[inline(always)]
            fn read(big_endian: &[u8]) -> Self {
                Self::from_be_bytes(big_endian.try_into().expect("the bytes of one word"))
            }

            #[inline(always)]
            fn write(self, big_endian: &mut [u8]) {
                big_endian.copy_from_slice(&self.to_be_bytes());
            }
        }

        impl Operand<$word> for $word {
            type Key = Self;

            #[inline(always)]
            fn add_key(self, key: Self) -> Self {
                self.wrapping_add(key)
            }

            #[inline(always)]
            fn rotate_left_once(self) -> Self {
                self.rotate_left(1)
            }

            #[inline(always)]
            fn rotate_right_once(self) -> Self {
                self.rotate_right(1)
            }
        }
    )+};
}

words!(u8, u16, u32, u64);
