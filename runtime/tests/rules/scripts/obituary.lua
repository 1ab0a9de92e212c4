function on_remove(self, reason) print(self.name, reason) end
