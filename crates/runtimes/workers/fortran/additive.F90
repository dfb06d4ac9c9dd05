! The null transformation and the four additive ciphers of Friedman and Hoffman (1973), on 64-bit words.
! COMBINE is defined as the intrinsic `ieor` or as the separately compiled `exclusive_or`.
module additive
   use, intrinsic :: iso_c_binding, only: c_char, c_int64_t, c_null_char, c_size_t
   use, intrinsic :: iso_fortran_env, only: compiler_version
   use word_operations, only: exclusive_or
   implicit none
   private
   public :: key_stream, name_compiler, copy_words, add_word, add_long, add_double, add_random

   integer, parameter :: word = c_int64_t, long_words = 125, short_words = 123

   type, bind(c) :: key_stream
      integer(word) :: key(long_words + short_words)
      ! The key words used since each key last began again, and the generator's state.
      integer(word) :: long_place, short_place, state
   end type key_stream

contains

   subroutine name_compiler(name) bind(c)
      character(kind=c_char), intent(out) :: name(128)
      character(len=size(name)) :: padded

      padded = compiler_version()//c_null_char
      name = transfer(padded, name)
   end subroutine name_compiler

   subroutine copy_words(input, output, words) bind(c)
      integer(c_size_t), value :: words
      integer(word), intent(in) :: input(words)
      integer(word), intent(out) :: output(words)
      integer(c_size_t) :: i

      do i = 1, words
         output(i) = input(i)
      end do
   end subroutine copy_words

   subroutine add_word(stream, input, output, words) bind(c)
      type(key_stream), intent(inout) :: stream
      integer(c_size_t), value :: words
      integer(word), intent(in) :: input(words)
      integer(word), intent(out) :: output(words)
      integer(c_size_t) :: i

      do i = 1, words
         output(i) = COMBINE(input(i), stream%key(1))
      end do
   end subroutine add_word

   subroutine add_long(stream, input, output, words) bind(c)
      type(key_stream), intent(inout) :: stream
      integer(c_size_t), value :: words
      integer(word), intent(in) :: input(words)
      integer(word), intent(out) :: output(words)
      integer(c_size_t) :: i
      integer(word) :: j

      j = stream%long_place
      do i = 1, words
         if (j == long_words) j = 0
         j = j + 1
         output(i) = COMBINE(input(i), stream%key(j))
      end do
      stream%long_place = j
   end subroutine add_long

   subroutine add_double(stream, input, output, words) bind(c)
      type(key_stream), intent(inout) :: stream
      integer(c_size_t), value :: words
      integer(word), intent(in) :: input(words)
      integer(word), intent(out) :: output(words)
      integer(c_size_t) :: i
      integer(word) :: j, k

      j = stream%long_place
      k = stream%short_place
      do i = 1, words
         if (j == long_words) j = 0
         if (k == short_words) k = 0
         j = j + 1
         k = k + 1
         output(i) = COMBINE(COMBINE(input(i), stream%key(j)), stream%key(long_words + k))
      end do
      stream%long_place = j
      stream%short_place = k
   end subroutine add_double

   ! The generator is CDC's RANF. Its products overflow, so this file needs -fwrapv.
   subroutine add_random(stream, input, output, words) bind(c)
      type(key_stream), intent(inout) :: stream
      integer(c_size_t), value :: words
      integer(word), intent(in) :: input(words)
      integer(word), intent(out) :: output(words)
      integer(word), parameter :: multiplier = 44485709377909_word, low_48_bits = 2_word**48 - 1
      integer(c_size_t) :: i
      integer(word) :: first, second

      second = stream%state
      do i = 1, words
         first = iand(multiplier*second, low_48_bits)
         second = iand(multiplier*first, low_48_bits)
         output(i) = COMBINE(input(i), ior(shiftl(shiftr(first, 16), 32), shiftr(second, 16)))
      end do
      stream%state = second
   end subroutine add_random

end module additive
