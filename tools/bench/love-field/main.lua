-- The "field" workload on love.physics (Box2D + LuaJIT). Prints one JSON line.
--
--   love love-field TRAPS ACTORS [TICKS=600] [shared|bodies]
--
-- shared (default): all static fixtures hang on one static body.
-- bodies: one static body per trap or solid. Box2D walks every body on every
-- step, so this is the slower layout; compare against "shared".
-- Set-up and the first tick (which finds all initial pairs) are timed apart.

---@diagnostic disable: undefined-global, duplicate-set-field
-- luacheck: globals love arg os io collectgarbage

local DT, SPEED, RADIUS, CELL = 1 / 60, 4, 0.25, 4

-- Park-Miller: exact in doubles, so any language can rebuild the same scene.
local seed = 12345
---@return number
local function rand()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end

---@param text string|integer
---@param name string
---@return number
local function count(text, name)
  local n = tonumber(text)
  assert(n and n >= 1 and n % 1 == 0, name .. " must be a positive integer")
  return n
end

---@param args string[]
local function run(args)
  local traps, actors = count(args[1], "TRAPS"), count(args[2], "ACTORS")
  local ticks, layout = count(args[3] or 600, "TICKS"), args[4] or "shared"
  assert(ticks >= 2, "TICKS must be at least 2")
  assert(layout == "shared" or layout == "bodies", "layout must be shared or bodies")

  local P, now = love.physics, love.timer.getTime
  local setup_start = now()
  P.setMeter(1)
  local world = P.newWorld(0, 0, true)
  local columns = math.ceil(math.sqrt(traps))
  local side = columns * CELL
  ---@param cell number
  ---@return number x, number y
  local function corner(cell)
    return cell % columns * CELL, math.floor(cell / columns) * CELL
  end

  local ground = P.newBody(world, 0, 0, "static")
  ---@param x number
  ---@param y number
  ---@param size number
  ---@return table fixture
  local function static_box(x, y, size)
    if layout == "shared" then
      return P.newFixture(ground, P.newRectangleShape(x, y, size, size))
    end
    return P.newFixture(P.newBody(world, x, y, "static"), P.newRectangleShape(size, size))
  end

  -- Lua keeps every fixture, as a game would, so callbacks reuse the wrappers.
  local is_trap = {}
  for cell = 0, traps - 1 do
    local x, y = corner(cell)
    x = x + 1.5 + 2 * rand()
    y = y + 1.5 + 2 * rand()
    local fixture = static_box(x, y, 0.5)
    fixture:setSensor(true)
    is_trap[fixture] = true
  end
  for i = 0, math.floor(traps / 10) - 1 do
    local x, y = corner(10 * i + math.floor(10 * rand()))
    local fixture = static_box(x + 0.5, y + 0.5, 1)
    fixture:setFriction(0)
    is_trap[fixture] = false
  end

  local bodies, vxs, vys = {}, {}, {}
  local circle = P.newCircleShape(RADIUS)
  for i = 1, actors do
    local x, y = corner(math.floor(traps * rand()))
    x = x + 1.5 + 2 * rand()
    y = y + 1.5 + 2 * rand()
    local dx, dy, length
    repeat
      dx = 2 * rand() - 1
      dy = 2 * rand() - 1
      length = math.sqrt(dx * dx + dy * dy)
    until length > 0.1 and length <= 1
    local body = P.newBody(world, x, y, "dynamic")
    body:setFixedRotation(true)
    local fixture = P.newFixture(body, circle)
    fixture:setFriction(0)
    fixture:setGroupIndex(-1) -- actors pass through each other
    is_trap[fixture] = false
    bodies[i], vxs[i], vys[i] = body, dx / length * SPEED, dy / length * SPEED
  end

  local enters, exits = 0, 0
  world:setCallbacks(
    function(a, b) if is_trap[a] or is_trap[b] then enters = enters + 1 end end,
    function(a, b) if is_trap[a] or is_trap[b] then exits = exits + 1 end end)

  local function tick()
    for i = 1, actors do
      local body, vx, vy = bodies[i], vxs[i], vys[i]
      local x, y = body:getPosition()
      if (x < 0 and vx < 0) or (x > side and vx > 0) then vx = -vx; vxs[i] = vx end
      if (y < 0 and vy < 0) or (y > side and vy > 0) then vy = -vy; vys[i] = vy end
      body:setLinearVelocity(vx, vy) -- every tick: a solid eats the normal part
    end
    world:update(DT)
  end

  tick()
  collectgarbage() -- set-up garbage is not charged to the ticks
  local setup = now() - setup_start

  local times, wall_start, cpu_start = {}, now(), os.clock()
  for i = 1, ticks - 1 do
    local start = now()
    tick()
    times[i] = now() - start
  end
  local wall, cpu = now() - wall_start, os.clock() - cpu_start
  table.sort(times)

  print(string.format(
    '{"impl":"love-%s","traps":%d,"actors":%d,"ticks":%d,"setup_ms":%.1f,'
      .. '"cpu_ms_per_tick":%.5f,"wall_ms_per_tick":%.5f,"p50_ms":%.5f,"p99_ms":%.5f,'
      .. '"enters":%d,"exits":%d}',
    layout, traps, actors, ticks, setup * 1e3, cpu * 1e3 / #times, wall * 1e3 / #times,
    times[math.ceil(#times * 0.5)] * 1e3, times[math.ceil(#times * 0.99)] * 1e3, enters, exits))
end

function love.run()
  local ok, message = pcall(run, love.arg.parseGameArguments(arg))
  if not ok then io.stderr:write(tostring(message), "\n") end
  io.stdout:flush()
  os.exit(ok and 0 or 2) -- skips Box2D's tear-down, which is not under test
end
