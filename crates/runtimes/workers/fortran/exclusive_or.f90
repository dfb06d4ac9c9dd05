! Compiled on its own, so that each use of it is a real call.
module word_operations
   use, intrinsic :: iso_c_binding, only: c_int64_t
   implicit none
   private
   public :: exclusive_or

contains

   pure function exclusive_or(left, right) result(combined)
      integer(c_int64_t), intent(in) :: left, right
      integer(c_int64_t) :: combined

      combined = ieor(left, right)
   end function exclusive_or

end module word_operations
