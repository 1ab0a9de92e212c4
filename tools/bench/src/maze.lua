-- A* as one would write it in Lua: a binary heap, integer keys and four neighbours.
local rows = ...
local side, open = #rows, {}
for y, row in ipairs(rows) do
  for x = 1, side do open[(y - 1) * side + x - 1] = row:byte(x) ~= 35 end
end
local STEPS = { 1, -1, side, -side }

---@param from integer
---@param to integer
---@return integer? steps
return function(from, to)
  local keys, ranks, size, costs, parents = { from }, { 0 }, 1, { [from] = 0 }, {}
  local to_x, to_y = to % side, to // side
  while size > 0 do
    local key = keys[1]
    if key == to then
      local path = {}
      while key ~= from do path[#path + 1], key = { x = key % side, y = key // side }, parents[key] end
      return #path
    end
    local last_key, last_rank, at = keys[size], ranks[size], 1
    size = size - 1
    while 2 * at <= size do
      local child = 2 * at
      if child < size and ranks[child + 1] < ranks[child] then child = child + 1 end
      if ranks[child] >= last_rank then break end
      keys[at], ranks[at], at = keys[child], ranks[child], child
    end
    keys[at], ranks[at] = last_key, last_rank

    local cost = costs[key] + 1
    for nth = 1, 4 do
      local next = key + STEPS[nth]
      if open[next] and cost < (costs[next] or math.huge) then
        costs[next], parents[next], size = cost, key, size + 1
        local rank, place = cost + math.abs(next % side - to_x) + math.abs(next // side - to_y), size
        while place > 1 and ranks[place // 2] > rank do
          keys[place], ranks[place], place = keys[place // 2], ranks[place // 2], place // 2
        end
        keys[place], ranks[place] = next, rank
      end
    end
  end
end
