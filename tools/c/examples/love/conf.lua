---@diagnostic disable: undefined-global, duplicate-set-field
-- luacheck: globals love
---@param t table
function love.conf(t)
  t.window.title, t.window.width, t.window.height = "Trapline in LOVE", 800, 450
end
