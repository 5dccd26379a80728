-- Reads paths from standard input, and prints for each its bytecode in hexadecimal, or `!` if it
-- does not compile. The bytecode holds line numbers, so the files must be of one line.
local compile = loadstring or load
for path in io.lines() do
  local file = assert(io.open(path, "rb"))
  local chunk = compile((file:read("*a"):gsub("\n$", "")), "")
  file:close()
  print(chunk and (string.dump(chunk):gsub(".", function(c) return ("%02x"):format(c:byte()) end)) or "!")
end
