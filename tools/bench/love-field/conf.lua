-- Headless: only physics, the timer and the event loop are loaded.
---@diagnostic disable: undefined-global, duplicate-set-field
-- luacheck: globals love

---@param t table
function love.conf(t)
  t.window = nil
  for name in pairs(t.modules) do t.modules[name] = false end
  t.modules.event, t.modules.physics, t.modules.timer = true, true, true
end
