// In place of libstdc++'s settings for glibc. <memory> and <iterator> bring in the declarations of
// locales, which use these names of glibc's.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier)
enum {
  _ISupper,
  _ISlower,
  _ISalpha,
  _ISdigit,
  _ISxdigit,
  _ISspace,
  _ISprint,
  _IScntrl,
  _ISpunct,
  _ISblank
};
// NOLINTEND(bugprone-reserved-identifier)
