-- Reads paths of random_lua.py's programs from standard input, and prints on a line what each logs,
-- then the globals that it leaves. One that does not compile gives `!` and the complaint.
local MOST_CALLS, DEEPEST = 100, 4
local lines, calls, depth

-- A function is known by what it returns. An error's message holds names, so it is left out.
local function describe(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" then return tostring(value) end
  if depth >= DEEPEST or calls >= MOST_CALLS then return kind end
  depth = depth + 1
  local parts = {}
  if kind == "function" then
    calls = calls + 1
    local ran, result = pcall(value, -calls, -calls - 0.5)
    parts[1] = ran and describe(result) or "error"
  else
    for key in pairs(value) do parts[#parts + 1] = key end
    table.sort(parts, function(a, b) return tostring(a) < tostring(b) end)
    for index, key in ipairs(parts) do parts[index] = key .. "=" .. describe(value[key]) end
  end
  depth = depth - 1
  return kind .. "(" .. table.concat(parts, ",") .. ")"
end

local function log(first, second)
  local line = describe(first) .. "," .. describe(second)
  lines[#lines + 1] = line
end

local function key(value)
  log(value)
  return "key"
end

local provided = { log = log, key = key, ipairs = ipairs }
local function unset_global(_, name) return provided[name] or "global " .. name end

for path in io.lines() do
  lines, calls, depth = {}, 0, 0
  local globals = setmetatable({}, { __index = unset_global })
  local chunk, complaint = loadfile(path, "t", globals)
  if chunk then
    if setfenv then setfenv(chunk, globals) end
    log(chunk, globals)
    print(table.concat(lines, " "))
  else
    print("!" .. complaint)
  end
end
