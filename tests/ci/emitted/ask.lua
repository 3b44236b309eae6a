-- Answers the questions of answers.rs from emitted Lua.
local pack = require(arg[1])

local function json(value)
  if value == nil or value == pack.null then return "null" end
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "boolean" then return tostring(value) end
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  end
  local parts = {}
  if #value > 0 or next(value) == nil then
    for index, item in ipairs(value) do parts[index] = json(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = json(key) .. ":" .. json(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function answer(kind, number, left, text)
  if kind == "hint" then return pack.hint(tonumber(number), text, tonumber(left)) end
  if kind == "date" then return pack.on_date(text) end
  if kind == "puzzle" then return pack.level(tonumber(number)).puzzle end
  if kind == "all" then return pack.all() end
  if kind ~= "level" then return pack[kind] end
  local found, level = pcall(pack.level, tonumber(number))
  assert(found or level:find("there is no level"), level)
  return found and level or nil
end

for line in io.lines(arg[2]) do print(json(answer(line:match("^(.-)\t(.-)\t(.-)\t(.*)$")))) end
