// The three problems as a contestant would solve them: each by itself, trusting its input.
//
//     special t9-static|t9-adaptive|jedi-script FILE
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

using std::string, std::string_view, std::vector;

static string out;

struct Input {
  const char* at;

  string_view word() {
    while (*at && *at <= ' ') at++;
    const char* start = at;
    while (*at > ' ') at++;
    return {start, size_t(at - start)};
  }

  int number() {
    string_view digits = word();
    int value = 0;
    std::from_chars(digits.begin(), digits.end(), value);
    return value;
  }
};

static string presses_of(string_view word) {
  static constexpr char key[] = " 22233344455566677778889999";
  string presses(word.size(), 0);
  std::transform(word.begin(), word.end(), presses.begin(), [](char c) { return key[c & 31]; });
  return presses;
}

static void solve_static(Input in) {
  size_t size = in.number();
  std::unordered_map<string, string_view> words(size);
  for (size_t i = 0; i < size; i++) {
    string_view word = in.word();
    words.try_emplace(presses_of(word), word);
  }
  string presses;
  for (int left = in.number(); left >= 0; left--) {
    char key = left ? in.word()[0] : '1';
    if (key != '1') {
      presses += key;
      continue;
    }
    if (auto entry = words.find(presses); entry != words.end()) out += entry->second;
    else out.append(presses.size(), '*');
    if (left) out += ' ';
    presses.clear();
  }
}

static void solve_adaptive(Input in) {
  struct Word {
    string_view text;
    int count;
  };
  size_t size = in.number();
  std::unordered_map<string, vector<Word>> groups(size);
  for (size_t i = 0; i < size; i++) {
    Word word{in.word(), in.number()};
    auto& group = groups[presses_of(word.text)];
    auto rarer = std::find_if(group.begin(), group.end(), [&](Word& other) { return other.count < word.count; });
    group.insert(rarer, word);
  }
  for (const char* at = in.at + 1; *at != '\n';) {
    const char* start = at++;
    while (*start > '1' && *at > '1') at++;
    const char* stars = at;
    while (*at == '*') at++;
    if (*start <= '1') {
      out += *start == ' ' ? ' ' : ".,?"[(at - stars) % 3];
      continue;
    }
    auto& group = groups[string(start, stars)];
    auto picked = group.begin() + (at - stars) % group.size();
    out += picked->text;
    int count = ++picked->count;
    std::rotate(std::find_if(group.begin(), picked, [&](Word& other) { return other.count <= count; }), picked, picked + 1);
  }
}

struct Trie {
  static constexpr int DEAD = 0, ROOT = 1;
  struct Node {
    std::array<short, 128> next{};
    bool ends = false;
  };
  vector<Node> nodes{2};

  void add(string_view token) {
    int node = ROOT;
    for (int c : token) {
      if (!nodes[node].next[c]) nodes[node].next[c] = nodes.size(), nodes.emplace_back();
      node = nodes[node].next[c];
    }
    nodes[node].ends = true;
  }

  // Follows `text` from `node`, and gives the length of the longest token that ends on the way.
  size_t follow(int& node, string_view text) const {
    size_t longest = 0;
    for (size_t i = 0; i < text.size() && (node = nodes[node].next[text[i]]); i++)
      if (nodes[node].ends) longest = i + 1;
    return longest;
  }

  size_t longest(string_view text) const {
    int node = ROOT;
    return follow(node, text);
  }
};

static void solve_jedi(Input in, const char* end) {
  Trie reserved;
  for (int left = in.number(); left; left--) reserved.add(in.word());
  in.number();
  enum { OTHER, DIGIT, LETTER };
  char sort[128] = {};
  for (int c = 0; c < 128; c++) sort[c] = isdigit(c) ? DIGIT : isalpha(c) || c == '_' || c == '$' ? LETTER : OTHER;

  std::unordered_map<string_view, string> names;
  string counter;
  auto next_name = [&] {
    do {
      size_t last = counter.find_last_not_of('z');
      std::fill(counter.begin() + (last + 1), counter.end(), 'a');
      if (last == string::npos) counter += 'a';
      else counter[last]++;
    } while (reserved.longest(counter) == counter.size());
    return counter;
  };

  vector<int> open;     // reserved tokens that the output's end is the start of
  int running = OTHER;  // the sort of the word or number that it ends in
  for (const char* at = in.at; at < end;) {
    if (*at == '#') at = std::find(at, end, '\n');
    if (*at <= ' ') {
      at++;
      continue;
    }
    int first = sort[int(*at)];
    size_t run = 0, fixed = reserved.longest({at, size_t(end - at)});
    while (sort[int(at[run])] && sort[int(at[run])] <= first) run++;
    string_view token(at, std::max(run, fixed));
    at += token.size();
    if (first == LETTER && run > fixed) {
      auto [entry, is_new] = names.try_emplace(token);
      token = is_new ? entry->second = next_name() : entry->second;
    }
    int lead = sort[int(token[0])];
    bool merges = lead && lead <= running;
    for (int& node : open) merges |= reserved.follow(node, token) > 0;
    if (merges) out += ' ', open.clear();
    reserved.follow(open.emplace_back(Trie::ROOT), token);
    open.erase(std::remove(open.begin(), open.end(), Trie::DEAD), open.end());
    running = run >= fixed ? first : OTHER;
    out += token;
  }
}

int main(int, char** argv) {
  string problem = argv[1], text(std::filesystem::file_size(argv[2]), 0);
  if (std::fread(text.data(), 1, text.size(), std::fopen(argv[2], "rb")) < text.size()) return 1;
  if (problem == "t9-static") solve_static({text.c_str()});
  if (problem == "t9-adaptive") solve_adaptive({text.c_str()});
  if (problem == "jedi-script") solve_jedi({text.c_str()}, text.c_str() + text.size());
  std::puts(out.c_str());
}
