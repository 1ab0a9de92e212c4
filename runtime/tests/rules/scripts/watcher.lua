function on_enter(self, who) print("enter", who.id) end
function on_exit(self, who) print("exit", who.id) end
