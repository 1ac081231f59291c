#include "sim/check/report/junit.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace tilesim::check {
namespace {

// XML 1.0 has no way to say most control characters, nor U+FFFE and U+FFFF.
std::string escaped(std::string text) {
  if (!llvm::json::isUTF8(text)) text = llvm::json::fixUTF8(text);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  for (const std::string_view barred : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = 0; (at = text.find(barred, at)) != std::string::npos;) {
      text.replace(at, barred.size(), "\xef\xbf\xbd");
    }
  }
  std::string xml;
  llvm::raw_string_ostream stream(xml);
  llvm::printHTMLEscaped(text, stream);
  return xml;
}

}  // namespace

std::string to_junit(std::span<const JunitCase> cases) {
  std::string body;
  std::size_t failures = 0, errors = 0;
  for (const JunitCase& one : cases) {
    body += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)",
                        escaped(one.contract), escaped(one.name), one.seconds);
    if (!one.ok) {
      ++(one.built ? failures : errors);
      body += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", one.built ? "failure" : "error",
                          escaped(one.text.substr(0, one.text.find('\n'))), escaped(one.text));
    }
    body += "</testcase>\n";
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="tilesim" tests="{}" failures="{}" errors="{}">
{}  </testsuite>
</testsuites>
)",
                     cases.size(), failures, errors, body);
}

}  // namespace tilesim::check
