// clFFT deletes its actions through a base class with no virtual destructor, in every
// clfftDestroyPlan. That check has no suppression, so it is off in clFFT's worker alone.
extern "C" const char* __asan_default_options() { return "new_delete_type_mismatch=0"; }
