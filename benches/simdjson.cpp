// Minifies the JSON file that is its last argument, with simdjson. After `--parse` it checks the syntax first.
#include <cstdio>
#include <memory>
#include <simdjson.h>

int main(int argc, char** argv) {
  simdjson::padded_string source = simdjson::padded_string::load(argv[argc - 1]);
  simdjson::dom::parser parser;
  if (argc > 2 && parser.parse(source).error()) return 1;
  std::unique_ptr<char[]> out(new char[source.size()]);
  size_t length;
  if (simdjson::minify(source.data(), source.size(), out.get(), length)) return 1;
  std::fwrite(out.get(), 1, length, stdout);
}
