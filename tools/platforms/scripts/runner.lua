-- Wanders by every function of `math`, and reports each number to its last bit.
---@param self Thing
function on_spawn(self)
  while true do
    local x = math.random() * 20
    local numbers = {
      math.sin(x), math.cos(x), math.tan(x), math.asin(x / 20), math.acos(x / 20), math.atan(x, self.y),
      math.exp(x), math.log(x), math.log(x, 10), x ^ 0.37, x % 0.7, math.sqrt(x),
    }
    local words = ("%g %.3f %5d %q %s"):format(x ^ 9, x, math.floor(x), x, 1e15 * x)
    words = words .. ("; %s %f %.2a %s %5.1e"):format(x % 0, -(x % 0), x, x / 0, x) .. math.sqrt(-x) .. ("é"):upper()
    words = words .. (" %a %q %.0f %.1f"):format(x, 5e-324 * x, 2.5, 0.25)
    world.emit("numbers", { numbers = numbers, words = words, read = tonumber(tostring(x / 3)) })
    self:move(numbers[1], numbers[2])
    wait("7t")
  end
end
